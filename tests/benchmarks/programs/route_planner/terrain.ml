type cell = Road | Field of int | Water
type t = cell array array
type place = int * int

let generate rng ~size =
  let cell _ = match Rng.int rng 10 with 0 | 1 -> Water | 2 | 3 -> Road | n -> Field n in
  Array.init size (fun _ -> Array.init size cell)

let size = Array.length
let steps = [ (0, 1); (1, 0); (0, -1); (-1, 0) ]

let iter_neighbours t (x, y) visit =
  steps |> List.iter (fun (dx, dy) ->
      let x = x + dx and y = y + dy in
      if x >= 0 && y >= 0 && x < size t && y < size t then
        match t.(x).(y) with
        | Water -> ()
        | Road -> visit (x, y) ~cost:1
        | Field cost -> visit (x, y) ~cost)
