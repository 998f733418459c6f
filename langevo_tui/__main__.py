from langevo_tui.cli import main

main()
