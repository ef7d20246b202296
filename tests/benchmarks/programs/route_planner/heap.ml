module Make (Order : Set.OrderedType) = struct
  type t = { mutable items : Order.t array; mutable size : int }

  let create () = { items = [||]; size = 0 }
  let before t i j = Order.compare t.items.(i) t.items.(j) < 0

  let swap t i j =
    let item = t.items.(i) in
    t.items.(i) <- t.items.(j);
    t.items.(j) <- item

  let rec rise t i =
    let parent = (i - 1) / 2 in
    if i > 0 && before t i parent then (swap t i parent; rise t parent)

  let rec sink t i =
    let better best child = if child < t.size && before t child best then child else best in
    let best = better (better i ((2 * i) + 1)) ((2 * i) + 2) in
    if best <> i then (swap t i best; sink t best)

  let push t item =
    if t.size = Array.length t.items then t.items <- Array.append t.items (Array.make (t.size + 1) item);
    t.items.(t.size) <- item;
    t.size <- t.size + 1;
    rise t (t.size - 1)

  let pop t =
    if t.size = 0 then None
    else begin
      t.size <- t.size - 1;
      swap t 0 t.size;
      sink t 0;
      Some t.items.(t.size)
    end
end
