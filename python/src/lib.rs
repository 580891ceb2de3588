//! The native half of the Python package. Options come in as text and results go out as JSON or
//! raw bytes; `nocomm/__init__.py` gives them their Python types.

mod running;

use std::time::Duration;

use nocomm::{Array, Bin, Experiment, Options, Strategy};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};
use running::{raise, run, run_briefly_first};

type Settings = Vec<(String, String)>;

/// A shape, the bytes of 64-bit numbers, and the bits of a float's significand (0 for integers);
/// or the same shape with each number as text.
#[derive(FromPyObject)]
enum Numbers<'py> {
    Binary(Vec<usize>, Bound<'py, PyBytes>, u32),
    Text(Vec<usize>, Vec<String>),
}

impl Numbers<'_> {
    fn array(self) -> PyResult<Array> {
        match self {
            Self::Binary(shape, bytes, bits) => {
                let words = bytes.as_bytes().as_chunks().0.iter();
                match bits {
                    0 => Array::from_integers(
                        shape,
                        words.map(|word| i64::from_ne_bytes(*word).into()).collect(),
                    ),
                    _ => Array::from_floats(
                        shape,
                        words.map(|word| f64::from_ne_bytes(*word)).collect(),
                        bits,
                    ),
                }
            }
            Self::Text(shape, texts) => Array::from_texts(shape, texts.iter().map(String::as_str)),
        }
        .map_err(raise)
    }
}

fn options<O: Options + Default>(settings: Settings) -> PyResult<O> {
    let mut options = O::default();
    settings.iter().try_for_each(|(key, value)| options.set(key, value)).map_err(raise)?;
    Ok(options)
}

fn json(value: &impl serde::Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(|error| PyValueError::new_err(error.to_string()))
}

#[pyclass(frozen)]
struct Game(nocomm::Game);

#[pymethods]
impl Game {
    #[staticmethod]
    fn open(py: Python, spec: &str, settings: Settings) -> PyResult<Self> {
        let options = options(settings)?;
        py.detach(|| nocomm::Game::open_with(spec, &options)).map(Self).map_err(raise)
    }

    #[staticmethod]
    fn from_arrays(
        distribution: Option<Numbers>,
        numbers: Numbers,
        settings: Settings,
    ) -> PyResult<Self> {
        let (numbers, options) = (numbers.array()?, options(settings)?);
        let game = match distribution {
            Some(distribution) => {
                nocomm::Game::from_distribution(distribution.array()?, numbers, &options)
            }
            None => nocomm::Game::from_array(numbers, &options),
        };
        game.map(Self).map_err(raise)
    }

    #[staticmethod]
    fn from_predicate(
        wins: Bound<PyAny>,
        answers: Vec<Vec<usize>>,
        distribution: Option<Numbers>,
        settings: Settings,
    ) -> PyResult<Self> {
        let mut failure = None;
        let ask = |questions: &[usize], answers: &[usize]| {
            let call = || {
                wins.call1(pyo3::types::PyTuple::new(wins.py(), [answers, questions].concat())?)?
                    .is_truthy()
            };
            failure.is_none() && call().map_err(|error| failure = Some(error)).unwrap_or(false)
        };
        let game = nocomm::Game::from_predicate(
            answers,
            distribution.map(Numbers::array).transpose()?,
            &options(settings)?,
            ask,
        );
        failure.map_or_else(|| game.map(Self).map_err(raise), Err)
    }

    #[staticmethod]
    fn restore(text: &str) -> PyResult<Self> {
        nocomm::Game::restore(text).map(Self).map_err(raise)
    }

    fn save(&self) -> String {
        self.0.save()
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn notes(&self) -> Vec<String> {
        self.0.notes()
    }

    fn solve(&self, py: Python, settings: Settings, threads: usize) -> PyResult<String> {
        let options = options(settings)?;
        json(&run_briefly_first(py, threads, |control| self.0.solve(&options, control))?)
    }

    fn census(
        &self,
        py: Python,
        settings: Settings,
        threads: usize,
    ) -> PyResult<Vec<(String, String)>> {
        let options = options(settings)?;
        let census = run_briefly_first(py, threads, |control| self.0.census(&options, control))?;
        Ok(census
            .counts
            .iter()
            .map(|(value, count)| (value.to_string(), count.to_string()))
            .collect())
    }

    fn strategy(&self, py: Python, name_or_file: &str) -> PyResult<(Strategy, Vec<String>)> {
        run(py, 0, |control| self.0.strategy_with_notes(name_or_file, control))
    }

    fn evaluate(
        &self,
        py: Python,
        strategy: Strategy,
        settings: Settings,
        threads: usize,
    ) -> PyResult<String> {
        let options = options(settings)?;
        json(&run_briefly_first(py, threads, |control| {
            self.0.evaluate(&strategy, &options, control)
        })?)
    }

    fn matrix(&self, py: Python, settings: Settings) -> PyResult<Matrix> {
        let options = options(settings)?;
        run(py, 0, |control| self.0.matrix(&options, control)).map(Matrix)
    }

    fn p_value_of_score(&self, py: Python, wins: u64, rounds: u64) -> PyResult<String> {
        self.p_value(py, &Experiment::Score { wins, rounds })
    }

    fn p_value_of_counts(&self, py: Python, path: std::path::PathBuf) -> PyResult<String> {
        self.p_value(py, &Experiment::Counts(path))
    }

    fn rounds_needed(&self, py: Python, p: &str, rate: &str) -> PyResult<String> {
        let [p, rate] = [p, rate].map(|text| {
            text.parse().map_err(|_| PyValueError::new_err(format!("{text} is not a fraction")))
        });
        self.p_value(py, &Experiment::Planned { p: p?, rate: rate? })
    }

    fn facet(&self, py: Python, seconds: Option<f64>) -> PyResult<String> {
        let limit = seconds.map_or(Ok(Duration::MAX), Duration::try_from_secs_f64);
        let limit = limit.map_err(|error| PyValueError::new_err(format!("time_limit: {error}")))?;
        json(&run(py, 0, |control| self.0.facet(&control.clone().with_time_limit(limit)))?)
    }

    fn no_signalling_value(&self, py: Python) -> PyResult<f64> {
        run(py, 0, |control| self.0.no_signalling_value(control))
    }
}

impl Game {
    fn p_value(&self, py: Python, experiment: &Experiment) -> PyResult<String> {
        // JSON has no infinity, so a logarithm of 0 arrives as null.
        json(&run_briefly_first(py, 0, |control| self.0.p_value(experiment, control))?)
    }
}

#[pyclass(frozen)]
struct Matrix(nocomm::Matrix);

#[pymethods]
impl Matrix {
    fn shape(&self) -> (u64, u64) {
        self.0.shape()
    }

    fn labels(&self) -> (Vec<String>, Vec<String>) {
        let (rows, columns) = self.0.shape();
        (
            (0..rows).map(|row| self.0.row_label(row)).collect(),
            (0..columns).map(|column| self.0.column_label(column)).collect(),
        )
    }

    fn cells<'py>(
        &self,
        py: Python<'py>,
        start: u64,
        end: u64,
        wins: bool,
        threads: usize,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let words: Vec<[u8; 8]> = run(py, threads, |control| match wins {
            true => {
                Ok(self.0.wins(start..end, control)?.into_iter().map(i64::to_ne_bytes).collect())
            }
            false => {
                Ok(self.0.rates(start..end, control)?.into_iter().map(f64::to_ne_bytes).collect())
            }
        })?;
        Ok(PyByteArray::new(py, words.as_flattened()))
    }

    fn heatmap<'py>(
        &self,
        py: Python<'py>,
        maximum: bool,
        svg: bool,
        threads: usize,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let bin = if maximum { Bin::Max } else { Bin::Mean };
        let draw = |control: &_| {
            if svg {
                self.0.heatmap_svg(bin, control).map(String::into_bytes)
            } else {
                self.0.heatmap_png(bin, control)
            }
        };
        Ok(PyBytes::new(py, &run(py, threads, draw)?))
    }
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Game>()?;
    module.add_class::<Matrix>()
}
