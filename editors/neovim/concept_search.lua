-- Concept Search for Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/.
-- `:ConceptSearch follow redirects` fills the quickfix list, best result first.
-- With a range, it searches for those lines, such as a stack trace.
-- `:ConceptSimilar` fills it with code like the method at the cursor, or like a range of lines.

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

local function is_under_root(buffer, client)
  local file = vim.api.nvim_buf_get_name(buffer)
  return vim.bo[buffer].buftype == "" and file ~= "" and vim.fs.relpath(client.root_dir, file) ~= nil
end

-- Unsaved texts, keys and SQL are searched too. These files are not among the filetypes, which would start a server.
local function attach_resources(client)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    local suffix = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ":e")
    local is_resource = vim.list_contains({ "properties", "xml", "yml", "yaml" }, suffix)
    if is_resource and vim.api.nvim_buf_is_loaded(buffer) and is_under_root(buffer, client) then
      vim.lsp.buf_attach_client(buffer, client.id)
    end
  end
end

-- The buffer's server, or the one for the current folder, so that a search needs no open source file.
local function find_client()
  local attached = vim.lsp.get_clients({ name = "concept_search", bufnr = 0 })[1]
  local running = attached
    or vim.iter(vim.lsp.get_clients({ name = "concept_search" })):find(function(client)
      return not in_source_file() and is_under_root(0, client)
    end)
  if running then
    return running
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

-- JSON's null may arrive as vim.NIL, which counts as true.
local function given(value)
  return value ~= vim.NIL and value ~= "" and value or nil
end

local function describe(result)
  local match = given(result.matchRange)
  -- On the line of the name, the signature says as much.
  local line = match and match.start.line ~= result.selectionRange.start.line and result.matchText or ""
  local route = given(result.route) and not result.why:find(result.route, 1, true) and result.route or ""
  local facts = vim.tbl_filter(given, { route, line, result.why })
  return #facts == 0 and result.signature or result.signature .. " — " .. table.concat(facts, " · ")
end

local function to_item(result, client)
  -- One at a time, because locations_to_items sorts by file.
  local location = { uri = result.uri, range = given(result.matchRange) or result.selectionRange }
  local item = vim.lsp.util.locations_to_items({ location }, client.offset_encoding)[1]
  item.text = describe(result)
  if given(result.library) then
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
  local short = vim.fn.strcharpart((title:gsub("%s+", " ")), 0, 120)
  vim.fn.setqflist({}, " ", { title = "Concept Search: " .. short, items = items })
  vim.cmd("botright cwindow")
  local remarks = {}
  if answer.early then
    table.insert(remarks, "still indexing, so results will improve")
  elseif #items == 0 then
    table.insert(remarks, "no results")
  end
  if #items > 0 and given(answer.doubt) then
    table.insert(remarks, answer.doubt .. "; these are the nearest")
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
  attach_resources(client)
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
  local lines = command.range > 0 and vim.fn.getline(command.line1, command.line2) or {}
  -- The arguments go first: among the fields of a log line, a filter would count as text.
  local query = vim.trim(command.args .. "\n" .. table.concat(lines, "\n"))
  ask("conceptSearch/search", function()
    return { query = query }
  end)
end, { nargs = "*", range = true, desc = "Search Java and Kotlin code in plain English" })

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
