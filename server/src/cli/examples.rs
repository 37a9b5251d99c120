//! The examples that end each command's help. They are kept in `examples.txt`, one to a line.

use clap::Command;

const EXAMPLES: &str = include_str!("examples.txt");

/// `name` is how the command is typed, like `earwitness study open`.
pub fn added(command: Command, name: &str) -> Command {
    let own =
        EXAMPLES.lines().filter(|line| line.strip_prefix(name).is_some_and(|it| it.is_empty() || it.starts_with(' ')));
    // A command with others under it shows the first few of theirs.
    let shown = own.take(if command.has_subcommands() { 4 } else { usize::MAX });
    let help: String = shown.map(|line| format!("\n  {line}")).collect();
    let command = if help.is_empty() { command } else { command.after_help(format!("Examples:{help}")) };
    command.mut_subcommands(|below| {
        let name = format!("{name} {}", below.get_name());
        added(below, &name)
    })
}
