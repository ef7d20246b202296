(* A load is not repeated after a store that cannot reach it, and is after one that can. *)
(* once push: field\.1 mutable *)
(* once push: field\.0 mutable *)
(* needs: share *)
type stack = { mutable cells : int array; mutable size : int; mutable pushes : int }

let[@inline never] push s x =
  if s.size < Array.length s.cells then begin
    s.pushes <- s.pushes + 1;
    s.cells.(s.size) <- x;
    Array.length s.cells
  end
  else 0

let[@inline never] through_alias a b = let before = a.size in b.size <- before + 1; (100 * before) + a.size
let[@inline never] through_obj a = let before = a.size in (Obj.magic a : int array).(Sys.opaque_identity 1) <- 7; (100 * before) + a.size
let[@inline never] through_bytes text = let before = Bytes.get_uint16_le text 0 in Bytes.set text 1 'z'; before + Bytes.get_uint16_le text 0

let () =
  let s = { cells = Array.make 4 0; size = 1; pushes = 0 } in
  Probe.show (push s 5);
  Probe.show (through_alias s s);
  Probe.show (through_obj s);
  Probe.show (through_bytes (Bytes.of_string "ab"))
