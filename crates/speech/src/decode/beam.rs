//! CTC prefix beam search with a word language model (Hannun et al. 2014), which keeps a lattice.
//!
//! A language model ties each word to those before it, so branches from the greedy path no longer
//! add up, as they do without one. Here, paths that start a word on the same frame with the same
//! history meet in a node, and go on as one. Scores are natural logarithms.

use super::{
    Frames, Vocabulary,
    language::{Balance, Language, Speller, Spelling},
    said,
};
use foldhash::HashMap;
use lattice::{Builder, Lattice};
use model::Millis;
use ngram::Gram;

const BEAM: f32 = 11.0;
const MOST_PATHS: usize = 64;
/// A sentence may end in a pause of this many frames between tokens: about half a second of silence.
const PAUSE: u16 = 8;
/// The lowest log posterior of a link that is kept.
const LEAST_LINK: f32 = -9.0;

struct Node {
    frame: u16,
    history: Gram,
    /// A token that would only be the last frame's, held on, and so cannot start the next word.
    barred: Option<u16>,
    /// The summed score of the paths that reach it.
    forward: f32,
}

/// A word under way.
#[derive(Clone, Copy)]
struct Path {
    node: u32,
    spelling: Spelling,
    /// The token of the last frame.
    last: u16,
    /// The frames of its tokens, on its likeliest alignment.
    start: u16,
    end: u16,
    /// Acoustic, since the node.
    score: f32,
}

struct Link {
    word: Path,
    to: u32,
    score: f32,
}

pub(crate) struct Beam<'a> {
    speller: Speller<'a>,
    posterior_scale: f32,
    nodes: Vec<Node>,
    links: Vec<Link>,
    /// With what they are ranked by, the best first.
    paths: Vec<(f32, Path)>,
    next: Vec<Path>,
    places: HashMap<(u32, Spelling, u16), usize>,
}

fn log_add(a: f32, b: f32) -> f32 {
    let (high, low) = (a.max(b), a.min(b));
    if low == f32::NEG_INFINITY { high } else { high + (low - high).exp().ln_1p() }
}

impl<'a> Beam<'a> {
    pub fn new(language: &'a Language, balance: Balance, vocabulary: &'a Vocabulary) -> Self {
        let (nodes, links, paths, next, places) = Default::default();
        let (speller, posterior_scale) = (Speller::new(language, balance, vocabulary), balance.posterior_scale);
        Self { speller, posterior_scale, nodes, links, paths, next, places }
    }

    pub fn lattice(&mut self, frames: &Frames) -> Lattice {
        self.nodes = vec![Node { frame: 0, history: self.speller.start(), barred: None, forward: 0.0 }];
        self.links.clear();
        let silence = Path { node: 0, spelling: Speller::NOTHING, last: frames.blank, start: 0, end: 0, score: 0.0 };
        self.paths = vec![(0.0, silence)];
        let mut tokens = Vec::new();
        for (frame, posteriors) in (0..).zip(&frames.posteriors).filter(|(_, it)| !it.is_empty()) {
            tokens.clear();
            tokens.extend(posteriors.iter().map(|&(token, posterior)| (token, posterior.ln())));
            self.step(frame, &tokens, frames.blank);
        }
        let (frame, last) = (frames.posteriors.len() as u16, self.nodes.len());
        for (_, word) in std::mem::take(&mut self.paths) {
            let (score, history) = self.speller.finish(self.nodes[word.node as usize].history, word.spelling);
            let score = score + self.speller.end_sentence(history);
            self.arrive(word, score, last, Node { frame, history: Gram::default(), barred: None, forward: 0.0 });
        }
        self.flatten();
        self.build()
    }

    /// `tokens` are a frame's, the likeliest first.
    fn step(&mut self, frame: u16, tokens: &[(u16, f32)], blank: u16) {
        let (least, first_node) = (self.paths[0].0 + tokens[0].1 - BEAM, self.nodes.len());
        let paths = std::mem::take(&mut self.paths);
        for &(rank, path) in &paths {
            let mut ends = false;
            for &(token, score) in tokens.iter().take_while(|(_, score)| rank + score >= least) {
                let next = Path { last: token, score: path.score + score, ..path };
                if token == blank {
                    self.add(next);
                } else if token == path.last {
                    self.add(Path { end: frame + 1, ..next });
                } else if self.speller.starts_word(token) {
                    ends = true;
                } else {
                    let start = if path.end == 0 { frame } else { path.start };
                    let spelling = self.speller.extend(path.spelling, token);
                    self.add(Path { spelling, start, end: frame + 1, ..next });
                }
            }
            if ends {
                let held = self.speller.starts_word(path.last) && tokens.iter().any(|it| it.0 == path.last);
                self.end_word(path, frame, held.then_some(path.last), first_node);
            }
        }
        self.start_words(frame, tokens, first_node);
        self.paths = paths;
        self.prune();
    }

    fn add(&mut self, path: Path) {
        let at = *self.places.entry((path.node, path.spelling, path.last)).or_insert(self.next.len());
        match self.next.get_mut(at) {
            Some(same) => {
                let likelier = if path.score > same.score { path } else { *same };
                *same = Path { score: log_add(same.score, path.score), ..likelier };
            }
            None => self.next.push(path),
        }
    }

    fn end_word(&mut self, word: Path, frame: u16, barred: Option<u16>, first_node: usize) {
        let (score, history) = self.speller.finish(self.nodes[word.node as usize].history, word.spelling);
        self.arrive(word, score, first_node, Node { frame, history, barred, forward: 0.0 });
        if word.spelling != Speller::NOTHING && frame - word.end >= PAUSE {
            let (score, history) = (score + self.speller.end_sentence(history), self.speller.start());
            self.arrive(word, score, first_node, Node { frame, history, barred, forward: 0.0 });
        }
    }

    /// Links a word to the node like `node` among those from `first_node` on, which are this frame's.
    fn arrive(&mut self, word: Path, language: f32, first_node: usize, node: Node) {
        let same =
            self.nodes[first_node..].iter().position(|it| (it.history, it.barred) == (node.history, node.barred));
        let to = same.map_or(self.nodes.len(), |at| first_node + at);
        let score = word.score + language;
        let forward = self.nodes[word.node as usize].forward + score;
        match self.nodes.get_mut(to) {
            Some(known) => known.forward = log_add(known.forward, forward),
            None => self.nodes.push(Node { forward, ..node }),
        }
        self.links.push(Link { word, to: to as u32, score });
    }

    fn start_words(&mut self, frame: u16, tokens: &[(u16, f32)], first_node: usize) {
        let mut best = self.next.iter().map(|path| self.rank(path)).fold(f32::NEG_INFINITY, f32::max);
        for &(token, score) in tokens {
            if !self.speller.starts_word(token) {
                continue;
            }
            let spelling = self.speller.extend(Speller::NOTHING, token);
            for node in (first_node..self.nodes.len()).filter(|&node| self.nodes[node].barred != Some(token)) {
                let path = Path { node: node as u32, spelling, last: token, start: frame, end: frame + 1, score };
                best = best.max(self.rank(&path));
                if self.rank(&path) >= best - BEAM {
                    self.next.push(path);
                }
            }
        }
    }

    fn rank(&self, path: &Path) -> f32 {
        self.nodes[path.node as usize].forward + path.score + self.speller.promise(path.spelling)
    }

    fn prune(&mut self) {
        let mut paths = std::mem::take(&mut self.paths);
        paths.clear();
        paths.extend(self.next.iter().map(|path| (self.rank(path), *path)));
        paths.sort_by(|a, b| b.0.total_cmp(&a.0));
        paths.truncate(paths.partition_point(|(rank, _)| *rank >= paths[0].0 - BEAM).min(MOST_PATHS));
        self.paths = paths;
        self.next.clear();
        self.places.clear();
    }

    /// Scales every link's score, which leaves the best path as it is.
    fn flatten(&mut self) {
        self.nodes.iter_mut().skip(1).for_each(|node| node.forward = f32::NEG_INFINITY);
        for Link { word, to, score } in &mut self.links {
            *score *= self.posterior_scale;
            let forward = self.nodes[word.node as usize].forward + *score;
            self.nodes[*to as usize].forward = log_add(self.nodes[*to as usize].forward, forward);
        }
    }

    fn build(&self) -> Lattice {
        let last = self.nodes.len() - 1;
        // The best path stays whatever its posterior, so that something always leads to the end.
        let (mut backward, mut best) = (vec![f32::NEG_INFINITY; last + 1], vec![(f32::NEG_INFINITY, 0); last + 1]);
        (backward[last], best[last].0) = (0.0, 0.0);
        for (number, link) in self.links.iter().enumerate().rev() {
            let (from, to) = (link.word.node as usize, link.to as usize);
            backward[from] = log_add(backward[from], link.score + backward[to]);
            if link.score + best[to].0 > best[from].0 {
                best[from] = (link.score + best[to].0, number);
            }
        }
        let mut builder = Builder::default();
        let time = |frame: u16| said::<Frames>(frame.into(), frame.into(), frame.into()).start;
        let nodes: Vec<u32> = self.nodes.iter().map(|node| builder.node(time(node.frame))).collect();
        let mut on_best = 0;
        for (number, &Link { word, to, score }) in self.links.iter().enumerate() {
            let (from, to) = (word.node as usize, to as usize);
            let onward = score + backward[to] - backward[from];
            if from == on_best && best[from].1 == number {
                on_best = to;
            } else if self.nodes[from].forward + score + backward[to] - backward[0] < LEAST_LINK {
                continue;
            }
            let span = said::<Frames>(word.start.into(), word.end.into(), self.nodes[to].frame.into());
            let mut first = nodes[from];
            if from == 0 && span.start > Millis::ZERO {
                first = builder.node(span.start);
                builder.link(nodes[from], first, "", onward.exp().into());
            }
            let end = builder.node(span.end);
            let weight = if first == nodes[from] { onward.exp().into() } else { 1.0 };
            builder.link(first, end, self.speller.text(word.spelling), weight);
            builder.link(end, nodes[to], "", 1.0);
        }
        builder.finish(nodes[0], nodes[last]).expect("the best path leads to the end, and forward in time")
    }
}
