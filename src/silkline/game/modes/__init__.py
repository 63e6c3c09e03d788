"""The rules of each thing that there is to do. They import no engine."""
