use std::fmt;

use crate::Code;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The job was done, but the level deserves a look.
    Warning,
    /// The job was not done.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// One finding about a level, with its place where that is known.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether the job went on.
    pub severity: Severity,
    /// A stable name for this kind of finding, such as `zero-length-line`.
    pub code: &'static str,
    /// What is wrong and what to do about it.
    pub message: String,
    /// The file that it is about.
    pub file: Option<String>,
    /// The line of that file, counted from 1.
    pub line: Option<usize>,
    /// The entity of a `.map` file that the line is in, counted from 0 as editors do.
    pub entity: Option<usize>,
    /// Likewise the brush, within that entity.
    pub brush: Option<usize>,
    /// The place in the level.
    pub position: Option<[f64; 3]>,
    /// More about it, a line each.
    pub notes: Vec<String>,
}

impl Diagnostic {
    /// The same, where it need not stop the work.
    #[must_use]
    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// A finding that did not stop the job.
    pub fn warning(code: impl Into<&'static str>, message: impl fmt::Display) -> Self {
        let (code, message) = (code.into(), message.to_string());
        let (file, line, entity, brush, position, notes) = Default::default();
        Self {
            severity: Severity::Warning,
            code,
            message,
            file,
            line,
            entity,
            brush,
            position,
            notes,
        }
    }

    /// A finding that stopped the job.
    pub fn error(code: impl Into<&'static str>, message: impl fmt::Display) -> Self {
        Self { severity: Severity::Error, ..Self::warning(code, message) }
    }

    /// Adds the file, unless it already names one.
    #[must_use]
    pub fn in_file(self, file: impl fmt::Display) -> Self {
        Self { file: self.file.or_else(|| Some(file.to_string())), ..self }
    }

    /// Adds the line of the file.
    #[must_use]
    pub fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Adds the place in the level.
    #[must_use]
    pub fn at(self, position: impl Into<[f64; 3]>) -> Self {
        Self { position: Some(position.into()), ..self }
    }

    /// Adds a place that was worked out, to a hundredth of a unit.
    #[must_use]
    #[doc(hidden)]
    pub fn near(self, position: impl Into<[f64; 3]>) -> Self {
        self.at(position.into().map(|at| (at * 100.0).round() / 100.0 + 0.0))
    }

    /// Whether it has this code.
    #[doc(hidden)]
    pub fn is(&self, code: Code) -> bool {
        self.code == <&str>::from(code)
    }

    /// Whether it is more than a warning.
    pub fn is_fault(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// One line, and with `{:#}` another for each note.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}:{line}: "),
            (Some(file), None) => format!("{file}: "),
            (None, Some(line)) => format!("line {line}: "),
            (None, None) => String::new(),
        };
        let block = match (self.entity, self.brush) {
            (Some(entity), Some(brush)) => format!("entity {entity}, brush {brush}: "),
            (Some(entity), None) => format!("entity {entity}: "),
            (None, _) => String::new(),
        };
        write!(f, "{}[{}]: ", self.severity, self.code)?;
        write_escaped(f, &(place + &block + &self.message))?;
        self.position.map_or(Ok(()), |[x, y, z]| write!(f, " (at {x}, {y}, {z})"))?;
        let notes = if f.alternate() { &self.notes[..] } else { &[] };
        notes.iter().try_for_each(|note| f.write_str("\n  ").and_then(|()| write_escaped(f, note)))
    }
}

/// Escapes control characters, which only a file could have put there.
fn write_escaped(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    text.chars().try_for_each(|letter| match letter.is_control() {
        true => write!(f, "{}", letter.escape_default()),
        false => write!(f, "{letter}"),
    })
}
