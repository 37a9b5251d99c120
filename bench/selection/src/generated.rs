//! A recogniser's output for any number of hours, with a vocabulary that goes on growing as a language's does.

use model::{Alternative, Millis, Probability, Segment, Span, Transcript, WordDetail};
use selection::{Counts, Pool};

/// As many as the paper's decoding dictionary had.
const VOCABULARY: usize = 250_000;
const WORD: u32 = 330;

pub struct Speaker {
    /// The running sum of the words' weights, by Zipf and Mandelbrot's law.
    sums: Vec<f64>,
    random: fastrand::Rng,
}

impl Speaker {
    pub fn new() -> Self {
        let sums = (0..VOCABULARY).scan(0.0, |sum, rank| {
            *sum += (rank as f64 + 3.7).powf(-1.25);
            Some(*sum)
        });
        Self { sums: sums.collect(), random: fastrand::Rng::with_seed(1) }
    }

    fn word(&mut self) -> String {
        let drawn = self.random.f64() * self.sums[VOCABULARY - 1];
        format!("w{}", self.sums.partition_point(|&sum| sum < drawn))
    }

    pub fn seed(&mut self, hours: usize) -> Counts {
        (0..hours * 3_600_000 / WORD as usize).map(|_| self.word()).collect()
    }

    /// A recording for each hour, of utterances of 1 to 20 words. Each word has up to three rivals.
    pub fn pool(&mut self, hours: usize) -> Pool {
        let mut pool = Pool::default();
        for recording in 0..hours {
            let (mut transcript, mut time, mut spoken) = (Transcript::default(), 0, 0);
            while spoken < 3_600_000 {
                let mut segment = Segment::default();
                for _ in 0..self.random.usize(1..=20) {
                    let length = self.random.u32(WORD / 2..WORD * 3 / 2);
                    let (span, mut left) = (Span::new(Millis(time), Millis(time + length)), 1.0);
                    for rival in 0..self.random.usize(1..=4) {
                        let (text, share) = (self.word(), left * self.random.f32().powf(0.3));
                        let posterior = Probability::new(share).expect("it is at most what is left");
                        if rival == 0 {
                            segment.push(&text, WordDetail { span: Some(span), confidence: Some(posterior) });
                        }
                        transcript.alternatives.push(Alternative { text, channel: 0, span, posterior });
                        left -= share;
                    }
                    (time, spoken) = (time + length, spoken + length);
                }
                transcript.segments.push(segment);
                time += 600;
            }
            pool.add(recording, &transcript);
        }
        pool
    }
}
