//! Games in MAT-files and NumPy's files, and what becomes of floats.

use crate::Lab;

const I3322: [f64; 16] = [0., -1., 0., 0., -2., 1., 1., 1., -1., 1., 1., -1., 0., 1., -1., 0.];
const CHSH_COLLINS_GISIN: [f64; 9] = [0., -1., 0., -1., 1., 1., 0., 1., -1.];
const TIES_ARE_LOST: &str = "meant to tie";

fn doubles(values: &[f64]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn npy(shape: [usize; 2], values: &[f64]) -> Vec<u8> {
    let [height, width] = shape;
    let header =
        format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({height}, {width}), }}\n");
    let length = (header.len() as u16).to_le_bytes();
    [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes(), &doubles(values)].concat()
}

/// Level 5 MAT-files, whose arrays have the first axis fastest.
mod mat {
    use super::{doubles, words};

    const INT8: u32 = 1;
    const INT32: u32 = 5;
    const UINT32: u32 = 6;
    const DOUBLE: u32 = 9;
    const MATRIX: u32 = 14;
    const UTF8: u32 = 16;
    const STRUCT_CLASS: u32 = 2;
    const CHAR_CLASS: u32 = 4;
    const SPARSE_CLASS: u32 = 5;
    const DOUBLE_CLASS: u32 = 6;

    fn element(kind: u32, data: &[u8]) -> Vec<u8> {
        let mut bytes = [&words(&[kind, data.len() as u32]), data].concat();
        bytes.resize(bytes.len().next_multiple_of(8), 0);
        bytes
    }

    fn variable(name: &str, class: u32, shape: &[u32], data: &[Vec<u8>]) -> Vec<u8> {
        let flags = element(UINT32, &words(&[class, 0]));
        let name = element(INT8, name.as_bytes());
        element(MATRIX, &[flags, element(INT32, &words(shape)), name, data.concat()].concat())
    }

    pub fn dense(name: &str, shape: &[u32], values: &[f64]) -> Vec<u8> {
        variable(name, DOUBLE_CLASS, shape, &[element(DOUBLE, &doubles(values))])
    }

    /// A sparse square matrix whose only entry is a 1 at the top of its last column.
    pub fn sparse(name: &str, size: u32) -> Vec<u8> {
        let mut starts = vec![0; size as usize];
        starts.push(1);
        let rows = element(INT32, &words(&[0]));
        let data = [rows, element(INT32, &words(&starts)), element(DOUBLE, &doubles(&[1.0]))];
        variable(name, SPARSE_CLASS, &[size, size], &data)
    }

    pub fn text(name: &str, text: &str) -> Vec<u8> {
        variable(name, CHAR_CLASS, &[1, text.len() as u32], &[element(UTF8, text.as_bytes())])
    }

    pub fn structure(name: &str) -> Vec<u8> {
        variable(name, STRUCT_CLASS, &[1, 1], &[])
    }

    pub fn file(variables: &[Vec<u8>]) -> Vec<u8> {
        let header = format!("{:116}\0\0\0\0\0\0\0\0\0\x01IM", "MATLAB 5.0 MAT-file");
        [header.into_bytes(), variables.concat()].concat()
    }
}

#[test]
fn a_sparse_distribution_is_used() {
    let lab = Lab::new();
    assert_eq!(lab.json("solve @/tests/faults/sparse-distribution.mat")["value"], "3/4");
    // Only x = 0 with y = 1 is asked, and its best payoff is the twelfth.
    let payoffs: Vec<f64> = (1..=16).map(f64::from).collect();
    lab.write("game", mat::file(&[mat::sparse("p", 2), mat::dense("V", &[2; 4], &payoffs)]));
    assert_eq!(lab.json("solve game")["value"], "12");
}

#[test]
fn variables_that_are_not_used_are_named() {
    let lab = Lab::new();
    let file = "@/tests/faults/array-with-text.mat";
    assert_eq!(lab.json(&format!("solve {file}"))["value"], "3/4");
    assert!(lab.notes(file).contains("these variables were not used"));

    let table = mat::dense("M", &[2, 2], &[1., 1., 1., -1.]);
    let others = [mat::dense("scale", &[1, 1], &[4.]), mat::structure("options")];
    lab.write("game", mat::file(&[table.clone(), others.concat()]));
    assert!(lab.notes("game --notation correlator").contains("not used: 'scale', 'options'"));

    lab.write("game", mat::file(&[table.clone(), mat::dense("N", &[2, 2], &[1.])]));
    assert!(lab.notes("game --notation correlator").contains("N could not be read"));

    lab.write("game", mat::file(&[table, mat::dense("N", &[2, 2], &[1.; 4])]));
    lab.refuses("solve game --notation correlator", "name one with --array");
    assert!(lab.notes("game --notation correlator --array N").contains("not used: 'M'"));
}

#[test]
fn axes_that_matlab_dropped_come_back() {
    let lab = Lab::new();
    // The second player has one question.
    let payoffs = mat::dense("V", &[2, 2, 2], &[1., 2., 3., 4., 8., 7., 6., 5.]);
    lab.write("game", mat::file(std::slice::from_ref(&payoffs)));
    assert_eq!(lab.json("solve game")["value"], "10");
    assert!(lab.notes("game").contains("read as [2, 2, 2, 1]"));
    lab.write("game", mat::file(&[mat::dense("p", &[2, 1], &[0.5, 0.5]), payoffs]));
    assert_eq!(lab.json("solve game")["value"], "5");

    // So has the third of three.
    let distribution = mat::dense("p", &[2, 2], &[0.25; 4]);
    lab.write("game", mat::file(&[distribution, mat::dense("V", &[2; 5], &[1.; 32])]));
    assert_eq!(lab.json("solve game")["strategy"].as_array().unwrap().len(), 3);
}

#[test]
fn the_notation_in_a_mat_file_is_obeyed() {
    let lab = Lab::new();
    let write = |notation: &str, desc: [f64; 4]| {
        let table = mat::dense("M", &[3, 3], &CHSH_COLLINS_GISIN);
        let desc = mat::dense("desc", &[1, 4], &desc);
        lab.write("game", mat::file(&[table, desc, mat::text("notation", notation)]));
    };
    for (notation, value) in [("cg", "0"), ("CG", "0"), ("FC", "4")] {
        write(notation, [2.; 4]);
        assert_eq!(lab.json("solve game")["value"], value, "{notation}");
    }
    assert!(lab.notes("game --notation collins-gisin").contains("--notation overrides"));
    write("CH", [2.; 4]);
    lab.refuses("solve game", "unknown notation");
    write("cg", [2., 2., 3., 3.]);
    lab.refuses("solve game", "desc gives [3, 3] questions");
}

#[test]
fn a_small_file_cannot_unpack_to_many_large_arrays() {
    let lab = Lab::new();
    let mut variables = ["A", "p", "V"].map(|name| mat::sparse(name, 4096)).to_vec();
    variables.push(mat::dense("M", &[2, 2], &[1., 1., 1., -1.]));
    lab.write("game", mat::file(&variables));
    lab.refuses("solve game", "V: with it, the file's arrays are past");
    assert_eq!(lab.json("solve game --notation correlator --array M")["value"], "2");
}

#[test]
fn a_common_irrational_factor_keeps_the_ties() {
    let lab = Lab::new();
    let check = |file: &str| {
        let game = format!("{file} --notation collins-gisin");
        assert_eq!(lab.json(&format!("solve {game} --count"))["optimal_count"], "20", "{file}");
        assert_eq!(lab.json(&format!("facet {game}"))["facet"], true, "{file}");
        assert!(!lab.notes(&game).contains(TIES_ARE_LOST), "{file}");
    };
    check("@/tests/faults/i3322-over-root-3.npy");
    for factor in [3f64.sqrt().recip(), std::f64::consts::PI * 1e5, 2f64.ln() * 1e-7] {
        // The same inequality, with weights that are no powers of 2.
        let mut table = I3322.map(|weight| 3.0 * weight * factor);
        table[0] = 7.0 * factor;
        lab.write("binary", npy([4, 4], &table));
        check("binary");
        // As MATLAB's writematrix, Python's repr and NumPy's savetxt print them.
        for places in [14, 16, 18] {
            let printed = table.map(|weight| format!("{weight:.places$e}"));
            let rows: Vec<String> = printed.chunks(4).map(|row| row.join(" ")).collect();
            let file = format!("{factor}-to-{places}-places.txt");
            lab.write(&file, rows.join("\n"));
            check(&file);
        }
    }
}

#[test]
fn rounding_that_remains_gets_a_remark() {
    let lab = Lab::new();
    let game = "game --notation correlator";
    lab.write("game", npy([2, 2], &[2f64.sqrt(), 3f64.sqrt(), 1.0, 0.0]));
    let notes = lab.notes(game);
    assert!(notes.contains(TIES_ARE_LOST) && !notes.contains("rounded to 0"), "{notes}");
    lab.write("game", npy([2, 2], &[1.0, 1.0, 1e-30, 0.0]));
    let notes = lab.notes(game);
    assert!(notes.contains(TIES_ARE_LOST) && notes.contains("rounded to 0 (1 in all)"), "{notes}");
}

#[test]
fn decimals_stay_as_written() {
    let lab = Lab::new();
    let game = "game --notation correlator";
    for (text, value, are_ties_lost) in [
        ("0.57735 1", "31547/20000", false),
        ("0.3333333333333333 0.6666666666666666", "9999999999999999/10000000000000000", false),
        ("0.3333333333333333 1", "13333333333333333/10000000000000000", true),
        ("1.4142135623730951 1", "24142135623730951/10000000000000000", true),
    ] {
        lab.write("game", text);
        assert_eq!(lab.json(&format!("solve {game}"))["value"], value);
        assert_eq!(lab.notes(game).contains(TIES_ARE_LOST), are_ties_lost, "{text}");
    }
}
