"""Sizes past which input is refused. Each lies far above any dataset in use."""

FRAMES = 50_000_000  # in one video
FILE_BYTES = 2**30  # one label file, or one unpacked array
TABLE_ROWS = 5_000_000
JSON_BYTES = 2**28
JSON_DEPTH = 100
WORKBOOK_BYTES = 2**26  # unpacked
WORKBOOK_CELLS = 5_000_000  # in a sheet, with the empty ones among them
CLASSES = 20_000
LABEL_CHARACTERS = 500
SEGMENT_PAIRS = 10**11  # true x predicted segments of one video: the work of its edit distance
YAML_BYTES = 2**20
YAML_VALUES = 200_000  # once aliases are expanded
YAML_DEPTH = 20
FETCH_BYTES = 2**31  # the unpacked labels of one dataset
RETRY_SECONDS = 600  # the longest pause that a server may ask for
PACK_BYTES = 2**26
CLUSTERS = 5_000  # or classes, in a matching
