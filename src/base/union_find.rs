//! Disjoint sets, for orbits and connected parts.

/// A partition of `0..n` in which each set is named by its least member.
#[derive(Clone)]
pub struct UnionFind(Vec<u32>);

impl UnionFind {
    pub fn new(size: usize) -> Self {
        Self((0..size as u32).collect())
    }

    pub fn find(&mut self, mut item: usize) -> usize {
        while self.0[item] as usize != item {
            self.0[item] = self.0[self.0[item] as usize];
            item = self.0[item] as usize;
        }
        item
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b) as u32;
    }

    /// Each set's least member and its size, in order.
    pub fn leaders(mut self) -> Vec<(usize, usize)> {
        let mut sizes = vec![0; self.0.len()];
        (0..sizes.len()).for_each(|item| sizes[self.find(item)] += 1);
        sizes.into_iter().enumerate().filter(|&(_, size)| size > 0).collect()
    }

    /// The sets, in the order of their least members.
    pub fn sets(mut self) -> Vec<Vec<usize>> {
        let mut sets = vec![Vec::new(); self.0.len()];
        (0..sets.len()).for_each(|item| sets[self.find(item)].push(item));
        sets.retain(|set| !set.is_empty());
        sets
    }
}
