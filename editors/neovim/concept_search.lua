-- Concept Search for Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/.
-- `:ConceptSearch follow redirects` fills the quickfix list, best result first.

vim.lsp.config("concept_search", {
  cmd = { "concept-search", "lsp" },
  cmd_cwd = vim.uv.os_homedir(),
  filetypes = { "java" },
  root_markers = { ".git", "settings.gradle", "settings.gradle.kts", "pom.xml", "build.gradle" },
  root_dir = function(buffer, start)
    start(vim.fs.root(buffer, vim.lsp.config.concept_search.root_markers) or vim.fn.getcwd())
  end,
})
vim.lsp.enable("concept_search")

-- The buffer's server, or the one for the current folder, so that a search needs no open Java file.
local function find_client()
  local attached = vim.lsp.get_clients({ name = "concept_search", bufnr = 0 })[1]
  if attached then
    return attached
  end
  local config, folder = vim.lsp.config.concept_search, vim.fn.getcwd()
  local root = vim.fs.root(folder, config.root_markers) or folder
  local id = vim.lsp.start(vim.tbl_extend("force", config, { root_dir = root }), { attach = false })
  return id and vim.lsp.get_client_by_id(id)
end

local function show(query, answer, encoding)
  local items = {}
  for _, result in ipairs(answer.results) do
    -- One at a time, because locations_to_items sorts by file.
    local item = vim.lsp.util.locations_to_items({ { uri = result.uri, range = result.selectionRange } }, encoding)[1]
    item.text = result.signature
    table.insert(items, item)
  end
  vim.fn.setqflist({}, " ", { title = "Concept Search: " .. query, items = items })
  vim.cmd("botright cwindow")
  if not answer.complete then
    vim.notify("Concept Search: still indexing, so results will improve")
  elseif #items == 0 then
    vim.notify("Concept Search: no results")
  end
end

vim.api.nvim_create_user_command("ConceptSearch", function(command)
  local client = find_client()
  local function settled()
    return client.initialized or client:is_stopped()
  end
  if not client or not vim.wait(60000, settled, 50) or client:is_stopped() then
    return vim.notify("Concept Search: the server did not start; see :checkhealth vim.lsp", vim.log.levels.ERROR)
  end
  client:request("conceptSearch/search", { query = command.args, limit = 30 }, function(err, answer)
    if err then
      return vim.notify("Concept Search: " .. err.message, vim.log.levels.ERROR)
    end
    show(command.args, answer, client.offset_encoding)
  end)
end, { nargs = "+", desc = "Search Java code in plain English" })
