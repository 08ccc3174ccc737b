-- Each function is one cycle of a variant. Each line that a finding has to name says so in a comment.
local kept = {}

function images()
  kept[#kept + 1] = new_image() -- images
end

function in_coroutines()
  coroutine.wrap(function()
    kept[#kept + 1] = new_image() -- in_coroutines
  end)()
  collectgarbage()
end

function heap()
  new_image()
  decode() -- heap
end

function garbage()
  new_image()
end

function garbage_for_ever()
  collectgarbage("stop")
  new_image() -- garbage_for_ever
end

function strings()
  new_image()
  kept[#kept + 1] = string.rep("x", 100000) .. #kept
end

local function descend(depth)
  return depth > 0 and (descend(depth - 1) or false) or new_image()
end

-- Lua moves its stack as that grows and shrinks, and the probe is asked for it meanwhile.
function moving_stacks()
  kept[#kept + 1] = { string.rep("x", 100) .. #kept }
  for depth = 10, 5000, 1000 do coroutine.wrap(descend)(depth) end
  collectgarbage()
end

function through_ffi()
  local ffi = require("ffi")
  ffi.cdef("unsigned load(void);")
  ffi.C.load() -- through_ffi
end
