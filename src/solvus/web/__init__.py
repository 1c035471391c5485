"""A local page and its JSON API: parse, call one public function, answer."""
