-- Concept Search for Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/.
-- `:ConceptSearch follow redirects` fills the quickfix list, best result first.
-- `:ConceptSimilar` does so with code like the method at the cursor, or like a range of lines.

-- For the buffer of each library result, the project that it was found from.
local library_roots = {}

local function root_of(buffer)
  local markers = vim.lsp.config.concept_search.root_markers
  return library_roots[buffer] or vim.fs.root(buffer, markers) or vim.fn.getcwd()
end

vim.lsp.config("concept_search", {
  cmd = { "concept-search", "lsp" },
  cmd_cwd = vim.uv.os_homedir(),
  filetypes = { "java", "kotlin" },
  root_markers = { ".git", "settings.gradle", "settings.gradle.kts", "pom.xml", "build.gradle", "build.gradle.kts" },
  root_dir = function(buffer, start)
    start(root_of(buffer))
  end,
})
vim.lsp.enable("concept_search")

vim.api.nvim_create_autocmd("BufWinEnter", {
  callback = function(event)
    if library_roots[event.buf] then
      vim.bo[event.buf].readonly = true
      vim.bo[event.buf].modifiable = false
    end
  end,
})

local function in_source_file()
  return vim.list_contains(vim.lsp.config.concept_search.filetypes, vim.bo.filetype)
end

-- The buffer's server, or the one for the current folder, so that a search needs no open source file.
local function find_client()
  local attached = vim.lsp.get_clients({ name = "concept_search", bufnr = 0 })[1]
  if attached then
    return attached
  end
  local config, folder = vim.lsp.config.concept_search, vim.fn.getcwd()
  local root = in_source_file() and root_of(vim.fn.bufnr())
    or vim.fs.root(folder, config.root_markers)
    or folder
  local id = vim.lsp.start(vim.tbl_extend("force", config, { root_dir = root }), { attach = false })
  return id and vim.lsp.get_client_by_id(id)
end

local function notify(message, level)
  vim.notify("Concept Search: " .. message, level)
end

local function to_item(result, client)
  -- One at a time, because locations_to_items sorts by file.
  local location = { uri = result.uri, range = result.selectionRange }
  local item = vim.lsp.util.locations_to_items({ location }, client.offset_encoding)[1]
  item.text = result.why == "" and result.signature or result.signature .. " — " .. result.why
  if type(result.library) == "string" then
    -- The list shows this in place of the path in the cache.
    item.module = result.library .. (result.internal and ", not public" or "") .. " › " .. vim.fs.basename(item.filename)
    library_roots[vim.uri_to_bufnr(result.uri)] = client.root_dir
  end
  return item
end

local function show(title, answer, client)
  local items = vim.tbl_map(function(result)
    return to_item(result, client)
  end, answer.results)
  vim.fn.setqflist({}, " ", { title = "Concept Search: " .. title, items = items })
  vim.cmd("botright cwindow")
  local remarks = {}
  if not answer.complete then
    table.insert(remarks, "still indexing, so results will improve")
  elseif #items == 0 then
    table.insert(remarks, "no results")
  end
  if answer.note ~= "" then
    table.insert(remarks, answer.note)
  end
  if #remarks > 0 then
    notify(table.concat(remarks, "; "))
  end
end

-- The parameters come from a function, because columns depend on the client's encoding.
local function ask(method, make_params)
  local client = find_client()
  local function settled()
    return client.initialized or client:is_stopped()
  end
  if not client or not vim.wait(60000, settled, 50) or client:is_stopped() then
    return notify("the server did not start; see :checkhealth vim.lsp", vim.log.levels.ERROR)
  end
  local params = vim.tbl_extend("force", make_params(client.offset_encoding), { limit = 30 })
  client:request(method, params, function(err, answer)
    if err then
      return notify(err.message, vim.log.levels.ERROR)
    end
    show(params.query or "similar to " .. answer.subject, answer, client)
  end)
end

local function range_of(command, encoding)
  if command.range == 0 then
    return vim.lsp.util.make_range_params(0, encoding).range
  end
  local width = vim.str_utfindex(vim.fn.getline(command.line2), encoding)
  return { start = { line = command.line1 - 1, character = 0 }, ["end"] = { line = command.line2 - 1, character = width } }
end

vim.api.nvim_create_user_command("ConceptSearch", function(command)
  ask("conceptSearch/search", function()
    return { query = command.args }
  end)
end, { nargs = "+", desc = "Search Java and Kotlin code in plain English" })

vim.api.nvim_create_user_command("ConceptSimilar", function(command)
  if not in_source_file() then
    return notify("open a Java or Kotlin file to find similar code", vim.log.levels.ERROR)
  end
  ask("conceptSearch/similar", function(encoding)
    return { uri = vim.uri_from_bufnr(0), range = range_of(command, encoding), scope = command.fargs[1] }
  end)
end, {
  nargs = "?",
  range = true,
  complete = function()
    return { "workspace", "libraries", "all" }
  end,
  desc = "Find code like the method at the cursor, or like the range",
})

-- The code action, which would otherwise ask the server to show a menu.
vim.lsp.commands["conceptSearch.similar"] = function(command)
  ask("conceptSearch/similar", function()
    return { uri = command.arguments[1].uri, range = command.arguments[1].range }
  end)
end
