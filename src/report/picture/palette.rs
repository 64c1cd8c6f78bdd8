//! The map is flat colours and their soft edges, so its commonest colours make a palette that shows no loss.

pub type Colour = [u8; 3];

/// Shades this near to one that is in the palette are left out of it. A rare one has to be farther.
const ALIKE: i32 = 40;
const ALIKE_IF_RARE: i32 = 480;
/// A shade that fills a swatch of the legend is not rare.
const SWATCH_PIXELS: u32 = 400;

/// Colours that agree in the top six bits of each channel.
#[derive(Clone, Copy, PartialEq)]
pub struct Shade(u32);

impl Shade {
    const COUNT: usize = 1 << 18;

    pub fn of([red, green, blue]: Colour) -> Self {
        Self(u32::from(red >> 2) << 12 | u32::from(green >> 2) << 6 | u32::from(blue >> 2))
    }

    fn colour(self) -> Colour {
        [12, 6, 0].map(|shift| ((self.0 >> shift & 63) * 255 / 63) as u8)
    }
}

#[derive(Clone, Default)]
pub struct Palette(pub Vec<Colour>);

/// The place in a palette of each shade that it has taken in.
pub struct Places(Vec<u8>);

impl Places {
    pub fn of(&self, shade: Shade) -> u8 {
        self.0[shade.0 as usize]
    }
}

fn gap(one: Colour, other: Colour) -> i32 {
    (0..3).map(|at| i32::from(one[at].abs_diff(other[at])).pow(2)).sum()
}

impl Palette {
    /// Grows to at most `limit` colours, to show these runs of pixels.
    pub fn take_in(&mut self, runs: impl Iterator<Item = (Shade, u32)>, limit: usize) -> Places {
        let mut counts = vec![0u32; Shade::COUNT];
        let mut shades = Vec::new();
        for (shade, pixels) in runs {
            if counts[shade.0 as usize] == 0 {
                shades.push(shade);
            }
            counts[shade.0 as usize] += pixels;
        }
        shades.sort_unstable_by_key(|shade| (std::cmp::Reverse(counts[shade.0 as usize]), shade.0));
        let mut places = vec![0; Shade::COUNT];
        for shade in shades {
            let alike = if counts[shade.0 as usize] < SWATCH_PIXELS { ALIKE_IF_RARE } else { ALIKE };
            let colour = shade.colour();
            let nearest = self.0.iter().map(|&taken| gap(taken, colour)).zip(0..=u8::MAX).min();
            places[shade.0 as usize] = match nearest {
                Some((gap, place)) if gap <= alike || self.0.len() >= limit => place,
                _ => {
                    self.0.push(colour);
                    (self.0.len() - 1) as u8
                }
            };
        }
        Places(places)
    }
}
