//! A piece of a file or an argument, which knows where each of its bytes came from.

use std::ops::Range;
use std::sync::Arc;

use crate::error::Error;
use crate::text::{Hint, Source, Span};

/// A spot that a message can quote.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub source: Arc<Source>,
    pub span: Span,
}

impl Place {
    /// Places an error here, unless it already has a place.
    pub fn mark(&self, error: Error) -> Error {
        error.at(&self.source, self.span)
    }

    /// A mistake at this spot.
    pub fn error(&self, message: impl Into<crate::text::Message>) -> Error {
        self.mark(Error::bad_input(message))
    }

    /// From the start of this spot to the end of `last`.
    pub fn to(&self, last: &Place) -> Place {
        Place { source: Arc::clone(&self.source), span: self.span.to(last.span) }
    }

    /// The text that was written here.
    pub fn text(&self) -> &str {
        self.source.text.get(self.span.range()).unwrap_or_default()
    }
}

/// Text to parse. Inside a file's string it may differ from what was written, through escapes.
#[derive(Clone, Debug)]
pub(crate) struct Snippet {
    pub text: String,
    source: Arc<Source>,
    /// Pairs of an offset in the text and its offset in the source, wherever their gap changes.
    anchors: Vec<(usize, usize)>,
}

impl Snippet {
    /// A text that stands alone, such as an argument, under a name for messages.
    pub fn alone(name: impl Into<String>, text: &str) -> Self {
        Self::within(&Source::new(name, text), text.to_owned(), vec![(0, 0)])
    }

    /// The text that was given for an option.
    pub fn of_option(option: Hint, text: &str) -> Self {
        let source = Source { name: option.name().into(), text: text.into(), option: Some(option) };
        Self::within(&source.into(), text.to_owned(), vec![(0, 0)])
    }

    /// A text from `source`. The anchors ascend, and the first is at the text's start.
    pub fn within(source: &Arc<Source>, text: String, anchors: Vec<(usize, usize)>) -> Self {
        Self { text, source: Arc::clone(source), anchors }
    }

    /// Whether it is a whole argument, and no string in a file.
    pub(super) fn is_alone(&self) -> bool {
        self.text == self.source.text
    }

    /// The snippet of a part of the text.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let later = self.anchors.iter().filter(|&&(at, _)| range.start < at && at <= range.end);
        let anchors = std::iter::once((0, self.offset(range.start)))
            .chain(later.map(|&(at, written)| (at - range.start, written)))
            .collect();
        Self::within(&self.source, self.text[range].to_owned(), anchors)
    }

    fn offset(&self, at: usize) -> usize {
        let (anchor, written) = self.anchors[self.anchors.partition_point(|a| a.0 <= at) - 1];
        written + (at - anchor)
    }

    pub fn place(&self, range: Range<usize>) -> Place {
        let span = Span::new(self.offset(range.start), self.offset(range.end));
        Place { source: Arc::clone(&self.source), span }
    }

    pub fn whole(&self) -> Place {
        self.place(0..self.text.len())
    }
}
