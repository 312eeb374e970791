//! The files that reports are written to.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use itertools::Itertools;

use super::{JobReport, json, junit, markdown};
use crate::{arguments::ReportPaths, exit::CannotStart, files::in_file, output::Output};

type Format = fn(&JobReport, &Output, &mut dyn Write) -> io::Result<()>;

impl ReportPaths {
    /// Asked before any request, so that a mistyped path costs no run, and no input is written over.
    pub fn check<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), CannotStart> {
        let mut taken = inputs.into_iter().filter_map(|input| input.canonicalize().ok()).collect_vec();
        for path in [&self.json, &self.junit, &self.markdown].into_iter().flatten() {
            if path == Path::new("-") {
                return Err("A report needs a file. For standard output, pass /dev/stdout.".into());
            }
            let place =
                writable(path).map_err(|error| in_file(path, &format!("The report cannot be written: {error}.")))?;
            if taken.contains(&place) {
                return Err(in_file(path, "That file is an input, or another report. Give this report its own."));
            }
            taken.push(place);
        }
        Ok(())
    }

    /// Gives a sentence for each file that could not be written.
    pub(super) fn write(&self, report: &JobReport, output: &Output) -> Vec<String> {
        let formats: [(&Option<PathBuf>, Format); 3] =
            [(&self.json, json::write), (&self.junit, junit::write), (&self.markdown, markdown::write)];
        let failure = |(path, format): (&Option<PathBuf>, Format)| {
            let path = path.as_ref()?;
            let write = |mut file: BufWriter<File>| format(report, output, &mut file).and_then(|()| file.flush());
            let error = File::create(path).map(BufWriter::new).and_then(write).err()?;
            Some(format!("The report {} could not be written: {error}.", path.display()))
        };
        formats.into_iter().filter_map(failure).collect()
    }
}

/// Makes its folder, and leaves the file as it was. It gives a path by which two names of one file compare as equal.
fn writable(path: &Path) -> io::Result<PathBuf> {
    let is_new = path.symlink_metadata().is_err();
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::options().create(true).append(true).open(path)?;
    // A pipe, such as /dev/stdout, has no such path.
    let place = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if is_new {
        fs::remove_file(path)?;
    }
    Ok(place)
}
