"""One module for each family of file formats. `rocdesk.data.readers.reading` picks among them."""
