//! Climbing, swimming, floating and custom states.
