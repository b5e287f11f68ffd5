@param String state
<span class="badge ${state}">${state}</span>
