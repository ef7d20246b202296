(* An array's kind does not follow from how a type variable was instantiated. *)
module Slots : sig
  type 'a t

  val make : int -> 'a t
  val set : 'a t -> int -> 'a -> unit
  val get : 'a t -> int -> 'a
  val is_flat : 'a t -> bool
end = struct
  type 'a t = 'a array

  let make n = Array.make n (Obj.magic 0)
  let set t i x = t.(i) <- x
  let get t i = t.(i)
  let is_flat t = Obj.tag (Obj.repr t) = Obj.double_array_tag
end

let f x =
  let slots = Slots.make 2 and grown = Dynarray.create () in
  Slots.set slots 1 (x *. 2.);
  for i = 1 to 20 do Dynarray.add_last grown (x +. float_of_int i) done;
  Dynarray.set grown 3 (Slots.get slots 1);
  assert (not (Slots.is_flat slots));
  Dynarray.fold_left ( +. ) (Dynarray.get grown 3) (Dynarray.map sqrt grown) +. (Dynarray.to_array grown).(3)

let () = assert (Float.abs (f 1.5 -. 71.5) < 2.); Printf.printf "%.6f\n" (f (Sys.opaque_identity 1.5))
