//! Journals that were cut short or damaged, at every byte.

use std::sync::Arc;

use super::*;

const PAYLOADS: [&str; 3] = ["first", "", "{\"third\": [1, 2]}"];

struct Folder(tempfile::TempDir);

impl Folder {
    fn with(bytes: impl AsRef<[u8]>) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        std::fs::write(folder.file(), bytes).unwrap();
        folder
    }

    fn file(&self) -> PathBuf {
        self.0.path().join("journal.log")
    }

    fn open(&self, shard: Shard) -> Result<(Journal, Vec<String>)> {
        let remarks = Arc::new(Mutex::new(vec![]));
        let heard = remarks.clone();
        let control = Control::default().with_remarks(move |text| heard.lock().unwrap().push(text));
        let journal = Journal::open(self.0.path(), shard, &control)?;
        let remarks = remarks.lock().unwrap().clone();
        Ok((journal, remarks))
    }

    /// Which of the payloads are there, and whether damage is reported. A record that is added
    /// must be there too when the journal is next opened.
    fn survivors(&self) -> (Vec<bool>, bool) {
        let added = PAYLOADS.len() as Key;
        self.open(Shard::WHOLE).unwrap().0.put(added, "added").unwrap();
        let (journal, remarks) = self.open(Shard::WHOLE).unwrap();
        assert_eq!(journal.get(added).unwrap(), "added");
        let is_there =
            |(key, payload)| journal.get(key).inspect(|found| assert_eq!(found, payload)).is_some();
        ((0..).zip(PAYLOADS).map(is_there).collect(), !remarks.is_empty())
    }
}

/// A journal of the payloads, and where each record lies, without its line end.
fn sound() -> (String, Vec<std::ops::Range<usize>>) {
    let mut text = HEADER.to_owned();
    let mut spans = vec![];
    for (key, payload) in (0..).zip(PAYLOADS) {
        let start = text.len();
        text += &line::write(key, payload);
        spans.push(start..text.len() - 1);
    }
    (text, spans)
}

#[test]
fn a_kill_loses_only_the_record_that_was_being_written() {
    let (text, spans) = sound();
    for length in 0..=text.len() {
        let whole = spans.iter().map(|span| span.end <= length).collect();
        assert_eq!(Folder::with(&text[..length]).survivors(), (whole, false), "{length}");
    }
}

#[test]
fn damage_loses_only_the_record_that_it_hits() {
    let (text, spans) = sound();
    for place in 0..text.len() {
        let mut bytes = text.clone().into_bytes();
        bytes[place] = 0xff;
        // The checksum does not cover the space that follows it.
        let is_hit =
            |span: &std::ops::Range<usize>| span.contains(&place) && place != span.start + 8;
        let (found, is_reported) = Folder::with(bytes).survivors();
        assert_eq!(found, Vec::from_iter(spans.iter().map(|span| !is_hit(span))), "{place}");
        assert_eq!(is_reported, spans.iter().all(|span| place != span.start + 8), "{place}");
    }
}

#[test]
fn a_journal_without_its_header_or_its_line_ends_keeps_every_record() {
    let (text, _) = sound();
    for (changed, is_damaged) in [
        (text.replace(HEADER, ""), false),
        (text.replace(HEADER, &"\0".repeat(HEADER.len())), true),
        (text.replace('\n', "\r\n"), false),
        (text.replace('\n', ""), true),
        (text.replace('\n', "\0\0\0\0"), true),
    ] {
        assert_eq!(Folder::with(&changed).survivors(), (vec![true; 3], is_damaged), "{changed}");
    }
}

#[test]
fn a_strange_file_is_refused_and_left_as_it_is() {
    for (text, cause) in [
        ("a diary\nof other things\n", "not a journal"),
        ("one line with no end", "not a journal"),
        ("nocomm journal, version 2\n", "later release"),
    ] {
        let folder = Folder::with(text);
        let error = folder.open(Shard::WHOLE).err().unwrap().to_string();
        assert!(error.contains(cause) && error.contains("journal.log"), "{error}");
        assert_eq!(std::fs::read_to_string(folder.file()).unwrap(), text);
    }
    for start in ["\0\0\0\0\0\0", "nocomm j#urnal, version 1\n"] {
        assert_eq!(Folder::with(start).survivors().0, [false; 3]);
    }
}

#[test]
fn a_shard_reads_all_journals_in_any_order_and_its_own_records_come_last() {
    let folder = Folder::with(sound().0);
    let (journal, _) = folder.open(Shard { index: 1, count: 2 }).unwrap();
    journal.put(1, "own").unwrap();
    for (key, payload) in [(2, PAYLOADS[2]), (0, PAYLOADS[0]), (1, "own"), (2, PAYLOADS[2])] {
        assert_eq!(journal.get(key).unwrap(), payload);
    }
    assert_eq!(std::fs::read_to_string(folder.file()).unwrap(), sound().0);
}

#[test]
fn one_process_at_a_time_has_a_shard_s_journal() {
    let folder = Folder::with("");
    let _first = folder.open(Shard::WHOLE).unwrap();
    let impatient = Control::default().cancelled_at(1);
    assert!(Journal::open(folder.0.path(), Shard::WHOLE, &impatient).is_err());
}
