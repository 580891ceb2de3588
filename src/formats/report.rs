//! Reports: plain text for a terminal, and one self-contained HTML page.

use crate::plot::{Scene, escape};

const STYLE: &str = "body{font:16px/1.5 system-ui,sans-serif;color:#222;max-width:60rem;margin:2rem auto;padding:0 1rem}\
h2{margin-top:2.5rem;border-bottom:1px solid #ddd}svg{max-width:100%;height:auto;display:block;margin:1.5rem auto}\
div{overflow-x:auto}table{border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums}\
td,th{padding:.2rem .8rem;text-align:left;border-bottom:1px solid #eee;white-space:nowrap}th{border-color:#888}";

enum Item {
    Heading(String),
    Text(String),
    /// The first row is the header.
    Table(Vec<Vec<String>>),
    Figure(Scene),
}

pub struct Report {
    title: String,
    items: Vec<Item>,
}

impl Report {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), items: vec![] }
    }

    pub fn heading(&mut self, text: impl Into<String>) {
        self.items.push(Item::Heading(text.into()));
    }

    pub fn text(&mut self, text: impl Into<String>) {
        self.items.push(Item::Text(text.into()));
    }

    pub fn table(&mut self, header: &[impl ToString], rows: impl IntoIterator<Item = Vec<String>>) {
        self.items.push(Item::Table(
            [header.iter().map(ToString::to_string).collect()].into_iter().chain(rows).collect(),
        ));
    }

    pub fn figure(&mut self, scene: Scene) {
        self.items.push(Item::Figure(scene));
    }

    pub fn to_text(&self) -> String {
        let underlined =
            |text: &str, stroke: &str| format!("{text}\n{}\n", stroke.repeat(text.chars().count()));
        let blocks = self.items.iter().filter_map(|item| match item {
            Item::Heading(text) => Some(underlined(text, "-")),
            Item::Text(text) => Some(wrapped(text)),
            Item::Table(rows) => Some(aligned(rows, "    ")),
            Item::Figure(_) => None,
        });
        [underlined(&self.title, "=")].into_iter().chain(blocks).collect::<Vec<_>>().join("\n")
    }

    pub fn to_html(&self) -> String {
        let tagged = |tag: &str, text: &str| format!("<{tag}>{}</{tag}>", escape(text));
        let row = |(index, cells): (usize, &Vec<String>)| {
            format!(
                "<tr>{}</tr>\n",
                cells
                    .iter()
                    .map(|cell| tagged(if index == 0 { "th" } else { "td" }, cell))
                    .collect::<String>()
            )
        };
        let items = self.items.iter().map(|item| match item {
            Item::Heading(text) => tagged("h2", text),
            Item::Text(text) => tagged("p", text),
            Item::Table(rows) => format!(
                "<div><table>\n{}</table></div>",
                rows.iter().enumerate().map(row).collect::<String>()
            ),
            Item::Figure(scene) => scene.to_svg(),
        });
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n{}\n<style>{STYLE}</style>\n{}\n{}\n</html>\n",
            tagged("title", &self.title),
            tagged("h1", &self.title),
            items.collect::<Vec<_>>().join("\n")
        )
    }
}

fn wrapped(text: &str) -> String {
    let mut lines = vec![String::new()];
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < 96) {
            Some(line) => line.extend([if line.is_empty() { "" } else { " " }, word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\n") + "\n"
}

/// Rows in columns, each line after `indent`.
pub fn aligned(rows: &[Vec<String>], indent: &str) -> String {
    let widest = |column: usize| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell| cell.chars().count())
            .max()
            .unwrap_or(0)
            .min(200)
    };
    let widths: Vec<usize> =
        (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(widest).collect();
    let line = |row: &Vec<String>| {
        row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  ")).collect::<String>()
    };
    rows.iter().map(|row| format!("{indent}{}\n", line(row).trim_end())).collect()
}
