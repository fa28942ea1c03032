mod counts;
mod parts;
mod plain;
