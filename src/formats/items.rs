//! Adds and removes the items of a list or the entries of an object in a file's text, in that file's own style.

use super::Value;
use super::patch::Splice;
use crate::defs::Span;
use std::ops::Range;

const BLANKS: [char; 2] = [' ', '\t'];

/// The bytes of each item or entry, in the order of the text.
fn children(container: &Value) -> Vec<Range<usize>> {
    let entries = container.entries().iter().map(|entry| entry.key_span.bytes().start..entry.value.span.bytes().end);
    let mut all: Vec<_> = container.items().iter().map(|item| item.span.bytes()).chain(entries).collect();
    all.sort_by_key(|bytes| bytes.start);
    all
}

fn skip_blanks(text: &str, at: usize) -> usize {
    text.len() - text[at..].trim_start_matches(BLANKS).len()
}

/// Where the comma after a value is, if it is on the same line.
fn comma_after(text: &str, end: usize) -> Option<usize> {
    Some(skip_blanks(text, end)).filter(|&at| text[at..].starts_with(','))
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1)
}

fn begins_line(text: &str, at: usize) -> bool {
    skip_blanks(text, line_start(text, at)) == at
}

fn indent_at(text: &str, at: usize) -> &str {
    &text[line_start(text, at)..skip_blanks(text, line_start(text, at))]
}

fn line_end_of(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

fn insertion(at: usize, text: String) -> Splice {
    Splice { bytes: at..at, text }
}

/// Removes the children that hold any of `spans`, and the lines that this leaves empty. Comments stay.
pub(crate) fn remove(container: &Value, spans: &[&Span]) -> Vec<Splice> {
    let (text, children) = (&container.span.source.text, children(container));
    let mut starts: Vec<usize> = spans.iter().map(|span| span.bytes().start).collect();
    starts.sort_unstable();
    let is_removed = |bytes: &Range<usize>| {
        starts.get(starts.partition_point(|&start| start < bytes.start)).is_some_and(|start| bytes.contains(start))
    };
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for bytes in children.iter().filter(|bytes| is_removed(bytes)) {
        let end = skip_blanks(text, comma_after(text, bytes.end).map_or(bytes.end, |comma| comma + 1));
        match ranges.last_mut() {
            Some(last) if last.end == bytes.start => last.end = end,
            _ => ranges.push(bytes.start..end),
        }
    }
    for range in &mut ranges {
        let line_end = ["\r\n", "\n"].into_iter().find(|end| text[range.end..].starts_with(end));
        match (line_end, begins_line(text, range.start)) {
            (Some(end), true) => *range = line_start(text, range.start)..range.end + end.len(),
            (_, false) if line_end.is_some() || text[range.end..].starts_with([']', '}']) => {
                range.start = text[..range.start].trim_end_matches(BLANKS).len();
            }
            _ => {}
        }
    }
    // A file with no trailing commas gets none.
    if children.last().is_some_and(|last| is_removed(last) && comma_after(text, last.end).is_none())
        && let Some(comma) =
            children.iter().rfind(|bytes| !is_removed(bytes)).and_then(|last| comma_after(text, last.end))
    {
        ranges.push(comma..comma + 1);
    }
    ranges.into_iter().map(|bytes| Splice { bytes, text: String::new() }).collect()
}

/// Adds children after the last. `on_own_lines` gives each a line, even where the others share one.
pub(crate) fn append(container: &Value, new: &[String], on_own_lines: bool) -> Vec<Splice> {
    add_after(container, usize::MAX, new, on_own_lines)
}

/// Like `append`, but after the first `count` children.
pub(crate) fn add_after(container: &Value, count: usize, new: &[String], on_own_lines: bool) -> Vec<Splice> {
    let (text, bytes) = (&container.span.source.text, container.span.bytes());
    let (mut children, line_end) = (children(container), line_end_of(text));
    children.truncate(count);
    let outer = indent_at(text, bytes.start);
    let own_line = children.iter().rfind(|child| begins_line(text, child.start));
    let indent = own_line.map_or_else(|| format!("{outer}  "), |child| indent_at(text, child.start).to_owned());
    let gap = if on_own_lines { format!("{line_end}{indent}") } else { " ".to_owned() };
    let body: Vec<String> = new.iter().map(|child| child.replace('\n', &format!("{line_end}{indent}"))).collect();
    let body = body.join(&format!(",{gap}"));
    let Some(last) = children.last() else {
        let is_bare = !container.span.text().starts_with(['[', '{']);
        let whole = if on_own_lines { format!("{gap}{body}{line_end}{outer}") } else { body };
        return vec![insertion(if is_bare { bytes.end } else { bytes.start + 1 }, whole)];
    };
    let comma = comma_after(text, last.end);
    let after = comma.map_or(last.end, |comma| comma + 1);
    // A comment at the end of the line stays with the child that it is about.
    let has_comment = on_own_lines && text[skip_blanks(text, after)..].starts_with("//");
    let at = if has_comment { text[after..].find(['\r', '\n']).map_or(text.len(), |end| after + end) } else { after };
    match comma {
        Some(_) => vec![insertion(at, format!("{gap}{body},"))],
        None => vec![insertion(last.end, ",".to_owned()), insertion(at, format!("{gap}{body}"))],
    }
}

/// Adds items to a list before the one at `index`, or after the last. They get lines of their own if that one has.
pub(crate) fn insert(list: &Value, index: usize, new: &[String]) -> Vec<Splice> {
    let (text, items) = (&list.span.source.text, list.items());
    let has_own_lines = items.len() > 1 && items.iter().all(|item| begins_line(text, item.span.bytes().start));
    let Some(next) = items.get(index) else { return append(list, new, has_own_lines) };
    let at = next.span.bytes().start;
    let gap = if has_own_lines { format!("{}{}", line_end_of(text), indent_at(text, at)) } else { " ".to_owned() };
    vec![insertion(at, new.iter().map(|item| format!("{item},{gap}")).collect())]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::defs::Source;
    use crate::formats::patch::{parse, spliced};

    fn edited(text: &str, edit: impl Fn(&Value) -> Vec<Splice>) -> String {
        spliced(text, edit(parse(&Source::new("a.json", text.to_owned())).unwrap().get("a").unwrap()))
    }

    fn without(text: &str, indices: &[usize]) -> String {
        edited(text, |list| remove(list, &indices.iter().map(|&index| &list.items()[index].span).collect::<Vec<_>>()))
    }

    #[test]
    fn removing_leaves_no_empty_line_or_stray_comma_and_keeps_comments() {
        let text = "a: [\r\n  1, 2,\r\n  3, // three\r\n  4\r\n]";
        assert_eq!(without(text, &[0, 1]), "a: [\r\n  3, // three\r\n  4\r\n]");
        assert_eq!(without(text, &[1, 3]), "a: [\r\n  1,\r\n  3 // three\r\n]");
        assert_eq!(without(text, &[2]), "a: [\r\n  1, 2,\r\n  // three\r\n  4\r\n]");
        assert_eq!(without("a: [1, 2, 3]", &[1, 2]), "a: [1]");
    }

    #[test]
    fn added_items_follow_the_commas_and_the_indent_of_the_file() {
        let add = |text: &str| edited(text, |list| append(list, &["8".to_owned(), "9".to_owned()], true));
        assert_eq!(add("a: [\n\t1 // one\n]"), "a: [\n\t1, // one\n\t8,\n\t9\n]");
        assert_eq!(add("a: [\n   1,\n]"), "a: [\n   1,\n   8,\n   9,\n]");
        assert_eq!(add("a: []"), "a: [\n  8,\n  9\n]");
        assert_eq!(edited("a: [1, 2]", |list| insert(list, 1, &["7".to_owned()])), "a: [1, 7, 2]");
    }
}
