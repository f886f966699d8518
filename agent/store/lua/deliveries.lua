-- What feed apps have been sent. shelves.lua calls these hooks in the same atomic step as its own change.

-- `filing` is the article's new comma-separated shelves; `by_user` is true for a move, a reject or an undo.
local function on_filed(user, article, filing, by_user) end

local function on_marked(user, article, read) end

local function on_released(user, article) end
