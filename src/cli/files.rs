//! The files that the program is given. Each is read and checked before any request.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use api::{excerpt::excerpt, ids::Id};
use model::cases::{Case, check_room, file};

use crate::exit::CannotStart;

const MOST_PROMPT_BYTES: usize = 4 * 1024 * 1024;

/// The cases of one agent, from all files.
pub struct Suite {
    pub agent: Id,
    pub cases: Vec<Case>,
}

/// In the order in which the files name their agents. `only` holds the ids to keep, or none for all.
pub fn read_suites(paths: &[PathBuf], only: &[Id]) -> Result<Vec<Suite>, CannotStart> {
    let mut suites: Vec<Suite> = Vec::new();
    for path in paths {
        let text = read_text(path, file::MOST_FILE_BYTES)?;
        let agent = Id::from(file::agent_of(text.as_bytes()).unwrap_or_default().as_str());
        let cases = file::read(text.as_bytes(), &agent).map_err(|why| in_file(path, &why))?;
        match suites.iter_mut().find(|suite| suite.agent == agent) {
            Some(suite) => suite.add(cases).map_err(|why| in_file(path, &why))?,
            None => suites.push(Suite { agent, cases }),
        }
    }
    let is_known = |id: &&Id| suites.iter().flat_map(|suite| &suite.cases).any(|case| case.id == **id);
    if let Some(unknown) = only.iter().find(|id| !is_known(id)) {
        return Err(format!("No case has the id “{unknown}”. --only takes a case's “id”, and not its name.").into());
    }
    for suite in &mut suites {
        suite.cases.retain(|case| only.is_empty() || only.contains(&case.id));
        check_room(suite.cases.len())?;
    }
    suites.retain(|suite| !suite.cases.is_empty());
    if suites.is_empty() {
        return Err("There is no case to run. Save one in the browser, and choose “Export cases”.".into());
    }
    Ok(suites)
}

impl Suite {
    fn add(&mut self, cases: Vec<Case>) -> Result<(), String> {
        for case in cases {
            match self.cases.iter().find(|known| known.id == case.id) {
                None => self.cases.push(case),
                Some(known) if *known == case => {}
                Some(_) => {
                    return Err(format!(
                        "An earlier file has another case with the id “{}”.",
                        excerpt(case.id.as_str())
                    ));
                }
            }
        }
        Ok(())
    }
}

pub fn read_prompt(path: &Path) -> Result<String, CannotStart> {
    let text = read_text(path, MOST_PROMPT_BYTES)?;
    if text.trim().is_empty() { Err(in_file(path, "The file is empty.")) } else { Ok(text) }
}

/// UTF-8, or what a byte-order mark names: Windows PowerShell's `>` writes UTF-16.
fn read_text(path: &Path, most_bytes: usize) -> Result<String, CannotStart> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(most_bytes as u64 + 1).read_to_end(&mut bytes));
    if read.map_err(|error| in_file(path, &format!("The file cannot be read: {error}.")))? > most_bytes {
        return Err(in_file(path, &format!("The file is larger than the limit of {} MB.", most_bytes >> 20)));
    }
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    let is_no_text = |line: &str| line.contains('\0') || (is_damaged && line.contains(char::REPLACEMENT_CHARACTER));
    match text.lines().position(is_no_text) {
        Some(index) => Err(in_file(path, &format!("Line {} is not UTF-8 text. Save the file as UTF-8.", index + 1))),
        None => Ok(text.into_owned()),
    }
}

pub fn in_file(path: &Path, why: &str) -> CannotStart {
    CannotStart(format!("{}: {why}", path.display()))
}
