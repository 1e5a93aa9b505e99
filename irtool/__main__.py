from irtool.cli.opt import main

main()
