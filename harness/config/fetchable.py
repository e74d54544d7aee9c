"""Which bundled datasets `fetch` can get. It imports nothing, since --help names them."""

FETCHABLE = ("gtea", "50salads", "breakfast")  # the folders of the data.zip that comes with MS-TCN
