//! Sweep plans: jobs, each a verb and a game with options, over a grid.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::columns::{COLUMNS, Columns};
use super::grid::{MAX_TASKS, Template, Values, check_name, matching_files, plain_text};
use super::inputs::Inputs;
use super::journal::Key;
use super::task::Task;
use crate::api::{Game, Listed};
use crate::base::error::{Error, Locate, Result, refuse, require, unknown};
use crate::base::radix;
use crate::formats::tree::Value;
use crate::formats::{text, tree};

const VERSION: usize = 1;

pub struct SweepPlan {
    pub title: String,
    pub jobs: Vec<Job>,
    /// Each job's first task, and then the number of tasks.
    pub starts: Vec<usize>,
    /// The names of all the grids, in the order in which they appear.
    pub names: Vec<String>,
    pub columns: Columns,
    pub inputs: Inputs,
}

pub struct Job {
    pub verb: &'static Listed,
    pub game_text: String,
    game: Template,
    /// The text of the game's file, if names of the grid stand in it.
    file: Option<Template>,
    options: Vec<(String, Template)>,
    pub names: Vec<String>,
    pub values: Vec<Values>,
}

impl SweepPlan {
    pub fn read(path: &Path) -> Result<Self> {
        let folder = path.parent().map_or_else(PathBuf::new, Path::to_owned);
        let title = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self::parse(&text::read(path)?, title, folder).at(path.display())
    }

    pub fn parse(bytes: &[u8], mut title: String, folder: PathBuf) -> Result<Self> {
        let mut jobs = vec![];
        for (key, value) in
            tree::from_toml(&text::decode(bytes)?)?.as_object().into_iter().flatten()
        {
            match key.as_str() {
                "version" => require!(
                    tree::index(value).at(key)? <= VERSION,
                    "the plan has format version {value}; this nocomm reads up to {VERSION}"
                ),
                "title" => title = plain_text(value).at(key)?,
                "job" => {
                    let listed =
                        value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                    jobs = (1..)
                        .zip(listed)
                        .map(|(number, job)| Job::parse(job, &folder).at(format!("job {number}")))
                        .collect::<Result<_>>()?;
                }
                _ => return Err(unknown("key", key, ["job", "title", "version"])),
            }
        }
        require!(!jobs.is_empty(), "the plan has no [[job]]");
        let sizes: Option<Vec<usize>> =
            jobs.iter().map(|job: &Job| radix::product_within(job.sizes(), MAX_TASKS)).collect();
        let starts = sizes
            .map(|sizes| radix::offsets(&sizes))
            .filter(|starts| starts[jobs.len()] <= MAX_TASKS);
        let starts = starts
            .ok_or_else(|| Error::input("the plan has more tasks than the limit of 10,000,000"))?;
        let mut names: Vec<String> = vec![];
        for name in jobs.iter().flat_map(|job| &job.names) {
            if name != "game" && !names.contains(name) {
                names.push(name.clone());
            }
        }
        let is_used = |verb: &Listed| jobs.iter().any(|job| job.verb.name == verb.name);
        let columns = Columns::new(&names, is_used);
        Ok(Self { title, jobs, starts, names, columns, inputs: Inputs::new(folder) })
    }

    pub fn len(&self) -> usize {
        self.starts[self.jobs.len()]
    }

    /// The job of a task, and the values of that job's names. The last name runs fastest.
    pub fn point(&self, task: usize) -> (usize, Vec<String>) {
        let index = self.job_of(task);
        let job = &self.jobs[index];
        let digits = radix::digits(task - self.starts[index], &job.sizes());
        let point = job.values.iter().zip(digits).map(|(values, digit)| values.get(digit));
        (index, point.collect())
    }

    /// A task's cells under the grid's names, and its verb.
    pub fn leading_cells(&self, task: usize) -> Vec<String> {
        let (job, point) = self.point(task);
        let job = &self.jobs[job];
        let cell = |name: &String| match job.names.iter().position(|own| own == name) {
            Some(place) => point[place].clone(),
            None => String::new(),
        };
        self.names.iter().map(cell).chain([job.verb.name.to_owned()]).collect()
    }

    /// Checks every task, and gives their keys; of several errors, the first.
    pub fn check(&self) -> Result<Vec<Key>> {
        let key = |index| self.task(index).map(|task| task.key);
        (0..self.len())
            .into_par_iter()
            .map(key)
            .collect::<Result<_>>()
            .or_else(|_| (0..self.len()).map(key).collect())
    }

    pub fn job_of(&self, task: usize) -> usize {
        self.starts.partition_point(|&start| start <= task) - 1
    }

    pub fn game(&self, task: usize) -> String {
        let (job, point) = self.point(task);
        self.jobs[job].game.fill(&point)
    }

    pub fn task(&self, task: usize) -> Result<Task> {
        let (index, point) = self.point(task);
        let job = &self.jobs[index];
        let options: Vec<(&str, String)> = job
            .options
            .iter()
            .map(|(key, template)| (key.as_str(), template.fill(&point)))
            .collect();
        let filled = job.file.as_ref().map(|template| template.fill(&point));
        Task::new(job.verb, job.game.fill(&point), filled, &options, &self.inputs)
            .at(format_args!("job {}", index + 1))
    }
}

impl Job {
    fn parse(job: &Value, folder: &Path) -> Result<Self> {
        let Value::Object(keys) = job else { refuse!("a job is a table with a verb and a game") };
        let text = |key: &str| {
            plain_text(
                keys.get(key).ok_or_else(|| Error::input(format!("the key {key} is missing")))?,
            )
        };
        let verb = Listed::find(&text("verb")?)?;
        let game_text = text("game")?;
        let (mut names, mut values) = (vec![], vec![]);
        if let Some(grid) = keys.get("grid") {
            for (name, given) in grid
                .as_object()
                .ok_or_else(|| Error::input("grid is a table, such as { n = [3, 4] }"))?
            {
                check_name(name, &COLUMNS).at("grid")?;
                values.push(Values::parse(given, folder).at(format!("grid.{name}"))?);
                names.push(name.clone());
            }
        }
        let mut game = Template::parse(&game_text, &names).at("game")?;
        // A pattern in place of a game runs through the files that match it.
        if game_text.contains(['*', '?'])
            && !game_text.contains([':', '{'])
            && !names.iter().any(|name| name == "game")
        {
            values.insert(0, Values::List(matching_files(&game_text, folder).at("game")?));
            names.insert(0, "game".to_owned());
            game = Template::parse("{game}", &names)?;
        }
        let given =
            keys.iter().filter(|(key, _)| !["verb", "game", "grid"].contains(&key.as_str()));
        let option = |(key, value): (&String, &Value)| {
            Ok((
                key.replace('_', "-"),
                plain_text(value).and_then(|text| Template::parse(&text, &names)).at(key)?,
            ))
        };
        let mut options: Vec<(String, Template)> = given.map(option).collect::<Result<_>>()?;
        options.sort_by(|a, b| a.0.cmp(&b.0));
        let file = text::read(&folder.join(&game_text))
            .ok()
            .filter(|_| game_text != "-")
            .and_then(|bytes| text::decode(&bytes).ok());
        let file = file
            .map(|text| Template::within(&text, &names))
            .filter(|file| (0..names.len()).any(|name| file.uses(name)));
        let templates =
            || [&game].into_iter().chain(&file).chain(options.iter().map(|(_, template)| template));
        if let Some(unused) =
            (0..names.len()).find(|&name| !templates().any(|template| template.uses(name)))
        {
            // The name may well be in a file that cannot be read.
            if !game_text.contains(['{', '*', '?'])
                && game_text != "-"
                && let Some(name) = Game::file_of(&game_text, |name| folder.join(name).exists())?
            {
                text::decode(&text::read(&folder.join(name))?).at(&game_text)?;
            }
            refuse!(
                "the grid has {0}, but {{{0}}} is not in the game, its file or an option",
                names[unused]
            );
        }
        Ok(Self { verb, game_text, game, file, options, names, values })
    }

    pub fn is_seed(&self, name: usize) -> bool {
        self.options.iter().any(|(key, template)| key == "seed" && template.uses(name))
    }

    pub fn sizes(&self) -> Vec<usize> {
        self.values.iter().map(Values::len).collect()
    }
}
