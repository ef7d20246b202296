(* A number of unknown origin is replaced in a loop by a box that leaves by several edges. Compiling this must end. *)

let[@inline never] halve start cells =
  let value = ref (Sys.opaque_identity start) in
  (try
     for i = 0 to Array.length cells do
       if cells.(i) then value := Int64.div !value 2L;
       value := Int64.succ !value
     done
   with Invalid_argument _ -> print_string "past the end: ");
  !value

let () = Printf.printf "%Ld\n" (halve 1000L [| true; false; true |])
