package command

// testCommands are those that make tests and set the stage for them.
func testCommands() Set {
	return append(Set{locatorsCommand(), exportCommand(), testCommand(), emulateCommand(), vitalsCommand()}, clockCommands()...)
}
