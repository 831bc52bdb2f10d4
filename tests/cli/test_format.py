"""`format`, and the text that `test --update` leaves."""

from support import EXAMPLE_FILES, ROOT, CliTest

MESSY = '// top\n{"tree":[ {"if":"a>1.50",\n"action":"é"}, // why\n],}'
TIDY = '// top\n{\n  "tree": [\n    { "if": "a>1.50", "action": "é" } // why\n  ]\n}\n'


class Format(CliTest):
    def test_our_own_files_are_formatted(self):
        files = [*(ROOT / "rules").rglob("*.json"), *EXAMPLE_FILES]
        self.assertGreater(len(files), 30)
        self.assertEqual(self.cli("format", "--check", *files).stdout, "")

    def test_it_rewrites_a_file_and_check_only_tells(self):
        path = self.folder / self.write("a.json", MESSY)
        self.assertEqual(self.cli("format", "--check", "a.json", status=1).stdout, "a.json: not formatted\n")
        self.assertEqual(path.read_text(), MESSY)
        self.cli("format", "a.json")
        self.assertEqual(path.read_text(), TIDY)
        written = path.stat()
        self.assertEqual(self.cli("format", "a.json").stdout, "")
        self.assertEqual(path.stat().st_ino, written.st_ino)
        self.assertEqual(self.cli("format", "-", stdin=MESSY).stdout, TIDY)

    def test_a_file_keeps_its_encoding_and_line_ends(self):
        for mark, encoding in ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("", "utf-16-be"):
            def saved(text):
                return (mark + text.replace("\n", "\r\n").replace("why", "😀")).encode(encoding)

            self.cli("format", self.write("a.json", saved(MESSY)))
            self.assertEqual((self.folder / "a.json").read_bytes(), saved(TIDY))
            test = '{"rules": [{"action": "a"}], // why\n"entities": [{}], "steps": [{"expect": [%s]}]}'
            self.cli("test", "--update", self.write("t.json", saved(test % "")))
            self.assertEqual((self.folder / "t.json").read_bytes(), saved(test % '"a"'))

    def test_a_broken_file_is_left_alone_and_the_others_are_done(self):
        for broken in '[{"a": 1} {"b": 2}]', '{"a": 1, "a": 2}', "":
            self.assertIn("b.json", self.cli("format", self.write("b.json", broken), self.write("a.json", MESSY), status=1).stderr)
            self.assertEqual([(self.folder / name).read_text() for name in ("b.json", "a.json")], [broken, TIDY])
        self.assertEqual(self.cli("format", "-", stdin="[1", status=1).stdout, "")

    def test_the_comma_before_a_node_that_is_commented_out_stays(self):
        text = '[\n  { "action": "wake" },\n  // { "action": "yawn" },\n]\n'
        self.assertEqual(self.cli("format", "-", stdin=text).stdout, text)

    def test_update_changes_only_the_lines_that_it_must(self):
        text = '{"rules": [{"action": "a"}, {"action": "b"}, {"action": "c"}], "entities": [{}], "steps": [{"expect": [\n\t"a",   // kept\n%s\t/* last */ "c"\n]}]}'
        self.cli("test", "--update", self.write("t.json", text % '\t"gone",\n'))
        self.assertEqual((self.folder / "t.json").read_text(), text % '\t"b",\n')

    def test_update_loses_no_comment(self):
        rules = '[{"action": "b"}, {"action": "c", "data": {"n": 2}}]'
        for expect in ('\n// one\n"a", // two\n"b", "c" /* three */', '"c", /* one */ "a" /* two */, ["halt", /* three */ "t"]', '// one\n"x", // two\n// three\n',
                       '"b", {"name": "c", /* one */ "data": { // two\n"n": /* three */ 1}}', '{"name": "c", // one\n"data": {}}, /* two */ /* three */ "b"'):
            with self.subTest(expect):
                self.cli("test", "--update", self.write("t.json", '{"rules": %s, "entities": [{}], "steps": [{"expect": [%s]}]}' % (rules, expect)))
                text = (self.folder / "t.json").read_text()
                self.assertEqual([text.count(" " + word) for word in ("one", "two", "three")], [1, 1, 1], text)
                self.cli("test", "t.json")

    def test_no_output_replaces_a_file_with_comments(self):
        text = '{"tree": {"action": "a"} /* do not lower */}'
        self.write("other.json", [{"action": "http://b"}])
        for command in (("export", "r.json", "-o"), ("export", "other.json", "-o"), ("run", "other.json", self.write("e.json", {}), "--save")):
            self.assertIn("comments would be lost", self.cli(*command, self.write("r.json", text), status=2).stderr)
            self.assertEqual((self.folder / "r.json").read_text(), text)
        self.cli("export", "other.json", "-o", "other.json")
        self.assertIn('"version": 3', (self.folder / "other.json").read_text())
