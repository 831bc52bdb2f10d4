-- Edits the stealth squad's guard in Neovim, set up with the manual's own lines:
-- nvim --clean --headless -l tests/lsp/neovim.lua, from the project's root, with sutra-cli on the PATH.
local manual = table.concat(vim.fn.readfile('docs/editors.md'), '\n')
local folder = vim.fn.tempname() .. ' é'
vim.fn.mkdir(folder .. '/.git', 'p')
vim.fn.system({ 'cp', '-r', 'docs/examples/stealth_squad/rules', 'docs/examples/stealth_squad/vocabulary.json', folder })
vim.cmd('filetype on')
vim.o.swapfile = false
assert(load(manual:match('```lua\n(.-)```')))()

local function await(what, holds)
  assert(vim.wait(30000, holds, 10), 'gave up waiting for ' .. what)
end
local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, false), '\n')
end
local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, pattern)
end
local function ask(method)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  return client:request_sync(method, vim.lsp.util.make_position_params(0, client.offset_encoding), 30000, 0).result
end

vim.cmd.edit(vim.fn.fnameescape(folder .. '/rules/guard.json'))
await('the server', function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
local original = text()

-- A mistake after wide characters, in a file with CRLF, and its quick fix.
vim.bo.fileformat = 'dos'
vim.cmd([[%s/"health < nerve/"archetype != '😀é' and helth < nerve/]])
await('a diagnostic', function() return #vim.diagnostic.get(0) == 1 end)
local found = vim.diagnostic.get(0)[1]
assert(vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1] == 'helth')
go_to('helth')
vim.lsp.buf.code_action({ apply = true, filter = function(action) return vim.startswith(action.title, 'Change') end })
await('the fix', function() return #vim.diagnostic.get(0) == 0 and text():find("'😀é' and health < nerve", 1, true) ~= nil end)

go_to([[and \zshealth < nerve]])
assert(ask('textDocument/hover').contents.value:find('field health: double', 1, true))
await('colours', function()
  local token = (vim.lsp.semantic_tokens.get_at_pos() or {})[1]
  return token ~= nil and token.type == 'property' and token.start_col == vim.fn.col('.') - 1
end)
vim.cmd([[%s/archetype != '😀é' and //]])

go_to([[game\.\zscovers]])
local labels = vim.tbl_map(function(item) return item.label end, ask('textDocument/completion').items)
assert(vim.list_contains(labels, 'intruders') and not vim.list_contains(labels, 'health'), vim.inspect(labels))

vim.cmd([[%s/^ \+//]])
vim.lsp.buf.format()
assert(text() == original, 'formatting did not bring the layout back')

go_to('withToken')
vim.lsp.buf.rename('holding')
await('the rename', function() return text():find('"holding"', 1, true) ~= nil end)
vim.lsp.buf.definition()
await('the definition', function() return vim.api.nvim_buf_get_name(0):find('tactics.json$') ~= nil end)
assert(vim.fn.expand('<cword>') == 'holding')
vim.cmd('silent wall')
local result = vim.system({ 'sutra-cli', 'test', folder .. '/rules' }):wait()
assert(result.code == 0, result.stdout)

vim.cmd.edit(vim.fn.fnameescape(folder .. '/vocabulary.json'))
assert(#vim.lsp.get_clients({ bufnr = 0 }) == 0, 'other JSON is left alone')
vim.fn.delete(folder, 'rf')
print('Neovim: passed\n')
