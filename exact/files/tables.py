SUFFIXES = {".csv": ",", ".tsv": "\t"}
