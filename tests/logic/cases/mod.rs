mod checks;
mod file;
mod import;
mod report;
mod run;
mod samples;
mod standing;
mod stored;
