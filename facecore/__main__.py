from facecore.cli import main

main(prog_name="facecore")
