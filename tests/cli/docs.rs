//! The manual's examples are run, and must print what it shows.
//!
//! A block whose first line is `# NAME.leq` or `% NAME.tex` is a file, for the rest of its page. In a `console` block,
//! each `$ leq` line is run and followed by its output, in which a line `...` stands for any lines.

use std::fs;

use crate::{leq_in, root};

/// The fenced blocks of a page, each with its language.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

fn file_name(block: &str) -> Option<&str> {
    let (mark, name) = block.lines().next()?.split_once(' ')?;
    matches!((mark, name.rsplit_once('.')?.1), ("#", "leq") | ("%", "tex")).then_some(name)
}

/// A command line's words. Double quotes keep spaces.
fn words(command: &str) -> Vec<&str> {
    let pieces = command.split('"').enumerate();
    pieces
        .flat_map(|(index, piece)| if index % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() })
        .collect()
}

fn shows(shown: &str, printed: &str) -> bool {
    let Some((before, after)) = shown.split_once("...\n") else {
        return shown.trim_end() == printed.trim_end();
    };
    printed
        .strip_prefix(before)
        .is_some_and(|rest| rest.char_indices().any(|(at, _)| shows(after, &rest[at..])) || after.is_empty())
}

#[test]
fn commands_print_what_the_manual_shows() {
    let mut pages: Vec<_> = root().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    pages.retain(|path| path.extension().is_some_and(|end| end == "md"));
    let mut commands = 0;
    for path in pages.into_iter().chain([root().join("README.md")]) {
        let (page, folder) = (fs::read_to_string(&path).unwrap(), tempfile::tempdir().unwrap());
        for (language, block) in blocks(&page) {
            if let Some(name) = file_name(block) {
                fs::write(folder.path().join(name), block).unwrap();
            }
            for run in block.replace("\\\n", " ").split("$ leq ").skip(1).filter(|_| language == "console") {
                let (command, shown) = run.split_once('\n').unwrap();
                let in_repository = command.contains("proofs/") || command.contains("tests/");
                let printed = leq_in(if in_repository { root() } else { folder.path() }, &words(command));
                assert!(
                    shows(shown, &printed.stdout),
                    "{}: leq {command}\n{}{}",
                    path.display(),
                    printed.stdout,
                    printed.stderr
                );
                commands += 1;
            }
        }
    }
    assert!(commands > 0);
}

#[test]
fn the_readme_example_is_proved_once_it_is_repaired() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let (_, example) = blocks(&readme).find(|(language, _)| *language == "leq").unwrap();
    assert_eq!(crate::check(example.replace("sqrt(Rhat*beta) + beta", "sqrt(Rhat*beta) + 4*beta")).status, 0);
}
