use crate::{best_path, found};
use lattice::{
    Lattice, Malformed,
    kaldi::{Archive, Settings, Symbols},
};
use std::sync::Arc;

const ARCHIVE: &str = "first \n5 6 1 0,0,7_7\n6 7 0 0,0,\n7 8 2 1,0,3_3_3\n7 9 3 0,12,4_4_4\n8\n9 0.5,6,2\n\n\
                       second\n0 1 3 0,0,1\n1\n";

fn read(text: &str) -> Vec<Result<Option<Lattice>, Malformed>> {
    let symbols = Symbols::read(&b"<eps> 0\nold 1\nmill\t2\nmine 3\n"[..]).unwrap();
    Archive::new(text.as_bytes(), Some(Arc::new(symbols)), Settings::default()).map(|it| it.unwrap().lattice).collect()
}

#[test]
fn times_are_counts_of_ids_and_final_weights_count() {
    let lattices: Vec<_> = read(ARCHIVE).into_iter().map(|it| it.unwrap().unwrap()).collect();
    // The paths cost 1 and 2.
    assert_eq!([found(&lattices[0], "old mill"), found(&lattices[0], "mine")], [[(0, 50, 731)], [(20, 50, 269)]]);
    assert_eq!(lattices.iter().map(best_path).collect::<Vec<_>>(), ["old mill", "mine"]);
}

#[test]
fn any_line_end_reads_alike_wherever_the_buffer_ends() {
    let best = |text: &str, buffer| {
        let source = std::io::BufReader::with_capacity(buffer, text.as_bytes());
        let lattices = Archive::new(source, None, Settings::default()).map(|it| it.unwrap().lattice);
        lattices
            .map(|it| it.map(|lattice| best_path(&lattice.unwrap())).map_err(|error| error.line))
            .collect::<Vec<_>>()
    };
    for (end, buffer) in [("\n", 1), ("\r\n", 1), ("\r\n", 64), ("\r", 1), ("\r", 64)] {
        let text = "u\n0 1 old 0,0,1\n1 2 mill 0,0,1\n2\n\nv\n0 1 bad 0,x,1\n1\n".replace('\n', end);
        assert_eq!(best(&text, buffer), [Ok("old mill".into()), Err(7)], "{end:?}");
    }
}

#[test]
fn words_may_be_written_out() {
    let lattice = read("u\n0 1 in 0,0,1\n1 2 1942 0,0,1\n2\n").remove(0).unwrap().unwrap();
    assert_eq!(best_path(&lattice), "in 1942");
}

#[test]
fn a_malformed_lattice_is_refused_at_its_line_and_the_next_is_read() {
    for (from, to, line, reason) in [
        ("7 9 3", "7 7 3", 5, "cycle"),
        ("7 9 3", "7 9 30", 5, "symbol table"),
        ("7 9 3 0,12,4_4_4", "7 8 3 0,12,4_4", 5, "frames"),
        ("7 9 3 0,12,4_4_4", "7 9 4 3 0,12", 5, "compact"),
        ("0,12", "0,x", 5, "acoustic cost"),
        ("8\n9 0.5,6,2\n", "", 1, "no path"),
    ] {
        let lattices = read(&ARCHIVE.replace(from, to));
        let error = lattices[0].as_ref().err().unwrap();
        assert!(error.line == line && error.reason.contains(reason) && lattices[1].is_ok(), "{to}: {error}");
    }
}
