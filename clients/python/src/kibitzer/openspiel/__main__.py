import argparse

from . import rules

parser = argparse.ArgumentParser("python -m kibitzer.openspiel", description="Hosts an OpenSpiel game for --rules.")
parser.add_argument("game", help="such as connect_four, or hex(board_size=7)")
parser.add_argument("--name", help="what clients call the game; by default, OpenSpiel's name for it")
arguments = parser.parse_args()
try:
    hosted = rules(arguments.game, name=arguments.name)
except ValueError as error:
    parser.exit(2, f"{error}\n")
hosted.serve()
