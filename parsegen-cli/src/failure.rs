//! The ways in which a command fails, and their exit statuses.

use std::io;
use std::process::ExitCode;

use crate::report;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// The grammar or the input has mistakes, which have been shown.
    Reported,
    /// The command cannot do its job with this grammar or input.
    Refused(String),
    /// The arguments are wrong, or name a file that cannot be opened.
    Call(String),
    Output(io::Error),
}

impl Failure {
    /// Says what has not been said yet.
    pub fn exit(self) -> ExitCode {
        let (status, message) = match self {
            Failure::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => (0, None),
            Failure::Reported => (1, None),
            Failure::Refused(message) => (1, Some(message)),
            Failure::Call(message) => (2, Some(message)),
            Failure::Output(error) => (2, Some(format!("cannot write the output: {error}"))),
        };
        message.iter().for_each(|message| report::error(message));
        ExitCode::from(status)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Failure::Output(error)
    }
}
