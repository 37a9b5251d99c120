//! Adam (Kingma and Ba 2015), with a rate that rises and then falls in straight lines.

use super::{Example, OutputLayer};
use crate::matrix::vectorised;

/// These were chosen on speakers outside the eval set.
const EPOCHS: usize = 4;
const BATCH: usize = 8;
const RATE: f32 = 4e-4;
/// The share of the steps over which the rate rises.
const WARM_UP: f32 = 0.1;
const DECAYS: [f32; 2] = [0.9, 0.99];
const EPSILON: f32 = 1e-3;
/// Keeps the averages of a token that is never seen from decaying into subnormal numbers, which are slow.
const TINY: f32 = 1e-20;

impl OutputLayer {
    /// A layer that fits `examples` better. The same examples in the same order give the same layer.
    pub fn trained(&self, examples: &[&Example]) -> Self {
        let (mut layer, mut order, mut random) = (self.clone(), examples.to_vec(), fastrand::Rng::with_seed(0));
        let mut averages = [(); 2].map(|()| vec![0.0_f32; self.parameters.len()]);
        let (steps, mut step) = (EPOCHS * examples.len().div_ceil(BATCH), 0);
        for _ in 0..EPOCHS {
            random.shuffle(&mut order);
            for batch in order.chunks(BATCH) {
                step += 1;
                let done = (step as f32 - 0.5) / steps as f32;
                let [first, second] = DECAYS.map(|decay| 1.0 - decay.powi(step));
                let rate = RATE * (done / WARM_UP).min(1.0) * (1.0 - done) / first;
                let (gradient, [means, squares]) = (layer.gradient(batch, self).1, &mut averages);
                vectorised(
                    #[inline(always)]
                    || {
                        let moments = means.iter_mut().zip(squares);
                        for ((value, slope), (mean, square)) in layer.parameters.iter_mut().zip(&gradient).zip(moments)
                        {
                            *mean = DECAYS[0] * *mean + (1.0 - DECAYS[0]) * slope + TINY;
                            *square = DECAYS[1] * *square + (1.0 - DECAYS[1]) * slope * slope + TINY;
                            *value -= rate * *mean / ((*square / second).sqrt() + EPSILON);
                        }
                    },
                );
            }
        }
        layer
    }
}
