"""The command: parse, call one public function, show."""
