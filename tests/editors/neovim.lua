-- Plays a user on the open file, and prints what it met as JSON.
local function await(what, test)
  assert(vim.wait(120000, test, 20), "waited in vain for " .. what)
end
local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end
local function has(text)
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n"):find(text, 1, true) ~= nil
end
local function apply(title)
  local taken = false
  local function first(action)
    local wanted = not taken and action.title:find(title, 1, true) ~= nil
    taken = taken or wanted
    return wanted
  end
  vim.lsp.buf.code_action({ apply = true, filter = first })
end

vim.cmd.edit(arg[1])
await("an error", function() return #errors() > 0 end)
local mistake = errors()[1]
local underlined = vim.api.nvim_buf_get_text(0, mistake.lnum, mistake.col, mistake.end_lnum, mistake.end_col, {})
vim.api.nvim_win_set_cursor(0, { mistake.lnum + 1, mistake.col })
apply("%scale")
await("the fix", function() return #errors() == 0 and not has("%scael") end)

vim.fn.search("%scale")
local client = vim.lsp.get_clients({ bufnr = 0 })[1]
local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
local hover = client:request_sync("textDocument/hover", place, 120000, 0).result.contents.value
vim.lsp.buf.rename("%factor")
await("the new name", function() return has("%factor") end)

vim.fn.search("affine.for")
apply("lower-affine")
await("the lowering", function() return has("scf.for") end)
vim.cmd("silent write")
await("a second opinion", function()
  return vim.iter(vim.diagnostic.get(0)):any(function(found) return found.message:find("from my-opt", 1, true) end)
end)
io.stdout:write(vim.json.encode({ underlined = underlined[1], hover = hover }))
client:stop(true)
