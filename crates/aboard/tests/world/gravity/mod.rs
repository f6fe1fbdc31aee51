//! Gravity and interiors.
