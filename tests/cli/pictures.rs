//! Pictures say what they show.

use crate::Lab;

#[test]
fn heatmaps_keep_labels_as_text() {
    let lab = Lab::new();
    lab.write("m.csv", "Class results\nstrategy;<script>;b&c\n\"x\";0,5;1\ny;0;1/4\n");
    lab.run("heatmap m.csv -o m.svg --title </svg>");
    let svg = lab.read("m.svg");
    assert!(
        svg.contains("&lt;script&gt;")
            && svg.contains("b&amp;c")
            && svg.matches("</svg>").count() == 1
    );
    lab.write("m.csv", "strategy,a,b\nx,1,oops\n");
    lab.refuses("heatmap m.csv -o m.png", "m.csv: line 2, column 3");
}
