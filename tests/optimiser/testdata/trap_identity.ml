(* A block that already existed is passed along, never rebuilt. *)
module Lib = struct
  type point = { x : int; y : int }

  let[@inline never] clamp p = if p.x < 0 then { x = 0; y = p.y } else p
  let[@inline never] first_some a b = match a with Some _ -> a | None -> Some b
  let[@inline never] swap_in cell seen = fst seen >= 0 && Atomic.compare_and_set cell seen (snd seen, fst seen)
  let rec settle n p = if n = 0 then p else settle (n - 1) (if p.x > 99 then { p with x = p.x - 1 } else p)
  let kept = ref (0, 0)
  let[@inline never] publish n = let pair = (n, n + 1) in kept := pair; pair
end

module Ids = Map.Make (Int)

let check n =
  let p = { Lib.x = n; y = n } and o = Some n and ids = Ids.of_list [ (1, "a"); (n, "b") ] in
  assert (Lib.clamp p == p && Lib.settle 3 p == p && Lib.first_some o 0 == o);
  assert (Ids.add n (Ids.find n ids) ids == ids && Ids.remove 77 ids == ids);
  let cell = Atomic.make (n, 1) in
  assert (Lib.swap_in cell (Atomic.get cell));
  let published = Lib.publish n in
  assert (published == !Lib.kept);
  let joined = if n > 0 then p else { x = 1; y = n } in
  assert (joined.y = n && Sys.opaque_identity joined == p);
  let weak = Weak.create 1 and key = (n, n) in
  Weak.set weak 0 (Some key);
  Gc.full_major ();
  assert (Option.get (Weak.get weak 0) == key);
  let fresh () = ref n in
  assert (fresh () != fresh ())

let () = check (Sys.opaque_identity 5); check 6; print_endline "kept"
