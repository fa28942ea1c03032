//! The server and page behind `conwaykit explore`.
